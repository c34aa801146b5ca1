package dev.steward.workbench;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.place.SavedPlaces;
import dev.steward.clickhouse.Server;
import dev.steward.diagnostics.Log;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.history.StateHistory;
import dev.steward.restore.RestorePlanner;
import dev.steward.restore.RestoreRequest;
import dev.steward.sandbox.Sandbox;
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
        SavedPlaces places,
        Profiles profiles,
        Log log,
        SavedLayout layout,
        Map<String, String> environment,
        Clock clock) {
    public Connection connect(Destination destination, Server.Access access, Job job) {
        Destination.Remote remote = resolve(destination, job);
        job.begin("Connecting to " + remote.settings().address());
        return new Connection(destination, Server.connect(remote.settings(), access, job), remote.tables());
    }

    /** The sandbox has an address only while it runs, so this opens it. */
    public Destination.Remote resolve(Destination destination, Job job) {
        return destination instanceof Destination.Remote remote
                ? remote
                : new Destination.Remote(sandbox.open(job), StateTables.DEFAULT);
    }

    public RestorePlanner.Result planRestore(RestoreRequest request, Connection connection, Job job) {
        return RestorePlanner.plan(request, journal, scratch, connection.server(), job);
    }

    public StateEdits edits(Connection connection, Job job) {
        return new StateEdits(connection.server(), connection.tables(), history, job);
    }

    public StateHistory.Versions versions(Connection connection, String stateId, Job job) {
        job.begin("Searching the history");
        return history.of(
                connection.stateSource(),
                stateId,
                connection.states(job).find(stateId).orElse(null),
                job);
    }
}
