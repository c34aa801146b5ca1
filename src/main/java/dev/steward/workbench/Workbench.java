package dev.steward.workbench;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.diagnostics.Log;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.meltano.history.StateHistory;
import dev.steward.repair.Repairs;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sandbox.Sandbox;
import dev.steward.serverside.ServerRestorer;
import java.time.Clock;
import java.util.Map;

/** The features that outlive any one connection. */
public record Workbench(
        Sandbox sandbox,
        Journal journal,
        PlanRunner plans,
        Undo undo,
        StateHistory history,
        BackupMaker backups,
        ScratchSpace scratch,
        SavedRepositories places,
        Profiles profiles,
        Log log,
        SavedLayout layout,
        Map<String, String> environment,
        Clock clock) {
    public Connections connections() {
        return new Connections(sandbox, environment);
    }

    public Repairs repairs() {
        return new Repairs(journal, scratch);
    }

    public ServerRestorer serverRestorer() {
        return new ServerRestorer(journal, scratch, places, environment);
    }

    public Plan planRestore(RestoreRequest request, Connection connection, Job job) {
        return Restorer.plan(request, journal, scratch, connection.server(), job);
    }
}
