package dev.steward.app;

import dev.steward.activity.PartPlans;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.diagnostics.Log;
import dev.steward.engine.EngineLibrary;
import dev.steward.extract.ScratchSpace;
import dev.steward.ingest.access.AccountUndo;
import dev.steward.ingest.access.RoleSetting;
import dev.steward.ingest.remedy.CurrentRowsUndo;
import dev.steward.ingest.remedy.MergePlanner;
import dev.steward.journal.Journal;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.keychain.SystemKeychain;
import dev.steward.meltano.TableCreation;
import dev.steward.meltano.edit.StateUndo;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.lock.LockUndo;
import dev.steward.profile.Folders;
import dev.steward.profile.Keychain;
import dev.steward.protect.schedule.Schedules;
import dev.steward.restore.recovery.RestoreUndo;
import dev.steward.sandbox.Sandbox;
import dev.steward.serverside.OperationOutcomes;
import dev.steward.serverside.ServerSide;
import dev.steward.workbench.Profiles;
import dev.steward.workbench.SavedLayout;
import dev.steward.workbench.Workbench;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Builds the features. Nothing here touches a disk or a server until it is used. */
public final class Wiring {
    private Wiring() {}

    public static Workbench workbench(Map<String, String> environment, Clock clock) {
        return workbench(environment, clock, () -> SystemKeychain.of(environment));
    }

    public static Workbench workbench(Map<String, String> environment, Clock clock, Supplier<Keychain> keychain) {
        Folders folders = Folders.of(environment);
        var journal = new Journal(folders.journal(), clock);
        var library = new EngineLibrary(folders.cache(), environment);
        var sandbox = new Sandbox(folders.sandbox(), library, clock);
        var history = new StateHistory(folders.history(), clock);
        var undo = new Undo(
                journal,
                List.of(
                        StateUndo.reversal(history),
                        LockUndo.reversal(),
                        TableCreation.reversal(),
                        ServerSide.reversal(),
                        RestoreUndo.reversal(journal),
                        MergePlanner.reversal(),
                        PartPlans.reversal(),
                        CurrentRowsUndo.reversal(),
                        AccountUndo.reversal(),
                        RoleSetting.reversal()),
                session -> OperationOutcomes.record(journal, session));
        return new Workbench(
                sandbox,
                journal,
                new PlanRunner(journal),
                undo,
                history,
                new BackupMaker(clock),
                new ScratchSpace(folders.scratch(), library),
                new SavedRepositories(folders.repositories(), keychain),
                new Profiles(folders.profiles(), keychain),
                new Schedules(folders, keychain, clock),
                new Log(folders.logs()),
                new SavedLayout(folders.windowLayout()),
                Main.class.getName(),
                environment,
                clock);
    }
}
