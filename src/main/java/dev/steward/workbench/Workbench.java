package dev.steward.workbench;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Server;
import dev.steward.diagnostics.Log;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.history.StateHistory;
import dev.steward.profile.LoginSecret;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sandbox.Sandbox;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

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

    public Connection connect(Destination destination, Server.Access access, Job job) {
        return connections().connect(destination, access, job);
    }

    public ConnectionTest.Report test(
            Destination destination, Server.Access access, Consumer<ConnectionTest.Report> listener, Job job) {
        return connections().test(destination, access, listener, job);
    }

    public static Optional<LoginSecret> secretWantedBy(Failure failure) {
        return Connections.secretWantedBy(failure);
    }

    public Destination.Remote unlock(Destination destination, Job job) {
        return connections().unlock(destination, job);
    }

    public Destination.Remote resolve(Destination destination, Job job) {
        return connections().resolve(destination, job);
    }

    public Plan planRestore(RestoreRequest request, Connection connection, Job job) {
        return Restorer.plan(request, journal, scratch, connection.server(), job);
    }

    public StateEdits edits(Connection connection, Job job) {
        return connection.edits(history, job);
    }

    public StateHistory.Versions versions(Connection connection, String stateId, Job job) {
        return connection.versions(history, stateId, job);
    }
}
