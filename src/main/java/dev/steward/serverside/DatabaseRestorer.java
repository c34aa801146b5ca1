package dev.steward.serverside;

import dev.steward.archive.Backup;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the server's restore of a whole database. It first looks into the backup, if that is on this machine or in a saved repository. */
public record DatabaseRestorer(
        Journal journal, ScratchSpace scratch, SavedRepositories repositories, Map<String, String> environment) {
    /**
     * Which database to restore, and how.
     *
     * @param cluster empty for this server only
     * @param excluded like the definer, only for a copy under a new name
     */
    public record Request(
            String database,
            String newName,
            Location from,
            String cluster,
            RestoreOptions options,
            Set<ObjectId> excluded,
            String definer) {
        public boolean isCopy() {
            return !database.equals(newName);
        }
    }

    /** Under its own name, which must be free or have no tables. Where it has TTLs, {@link ServerSide#placing} then lets them start. */
    public ServerSide.Start underOwnName(Request request, Server server, Job job) {
        Session session = server.pinnedSession(job);

        var notes = new ArrayList<>(List.of(
                Note.warning(
                        "Its materialized views, consumers and refreshes start as soon as the server has restored it."),
                ServerSide.GOES_ON));
        DatabaseContents contents;
        try {
            contents = DatabaseContents.in(open(request.from(), session), request.database(), job);
        } catch (Failure unreadable) {
            job.throwIfCancelled();
            contents = DatabaseContents.unknown(session);
            notes.add(Note.info(
                    "Steward could not look into the backup, so it learns of each TTL only when its table appears. "
                            + unreadable.problem()));
        }
        String id = Operation.newId();
        var step = new RestoreDatabase(request, contents, id);
        step.check(session);
        return new ServerSide.Start(new Plan(step.description(), session.serverId(), List.of(step), notes), id);
    }

    /**
     * The server's own copy would have views and Buffer tables that write into the original. So Steward creates the definitions as in
     * any restore, and the server only fills the tables.
     */
    public Plan copy(Request request, Server server, Job job) {
        if (!request.cluster().isEmpty()) {
            throw new Refusal(
                    "A database cannot be restored under a new name on a whole cluster.",
                    Remedy.of("Restore its tables one at a time, each under a new name.", Action.SINGLE_TABLE));
        }
        Session session = server.pinnedSession(job);
        Operation.requireVisible(session);
        Backup backup;
        try {
            backup = open(request.from(), session);
        } catch (Failure unreadable) {
            job.throwIfCancelled();
            throw new Refusal(
                    "Steward restores a database under a new name only from a backup that it can read. Otherwise the copy's views and Buffer tables could write into live tables. "
                            + unreadable.problem(),
                    unreadable
                            .remedy()
                            .and(Remedy.of(
                                    "Or restore its tables one at a time, each under a new name.",
                                    Action.SINGLE_TABLE)));
        }
        var restore = new RestoreRequest(
                backup,
                RestoreRequest.select(backup, List.of(request.database()), List.of()),
                new Renaming(Map.of(request.database(), request.newName()), Map.of()),
                request.options(),
                null,
                "",
                Map.of(),
                Set.of(),
                request.excluded(),
                request.definer());
        backup.fetch(restore.objects(), job);
        return Restorer.plan(
                restore,
                (table, relayed) -> ServerFilledRows.orRelayed(table, relayed, backup, request.from()),
                journal,
                scratch,
                server,
                job);
    }

    private Backup open(Location place, Session session) {
        BackupAddress address = BackupAddress.of(place, session);
        return address.knownAmong(repositories)
                .orElseThrow(() -> new Failure(
                        "The backup is not on this machine, and not in a saved repository.",
                        "Save " + address.remote().location() + " as a repository."))
                .open(environment, session.job())
                .open(address.name(), session.job());
    }
}
