package dev.steward.serverside;

import dev.steward.archive.Backup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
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
import dev.steward.journal.facts.RestoreFacts;
import dev.steward.restore.Restorer;
import dev.steward.restore.compare.PolicyCheck;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.recovery.EarlierRestores;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.step.LiveGuard;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the server's restores. It first looks into the backup, if that is on this machine or in a saved repository. */
public record ServerRestorer(
        Journal journal, ScratchSpace scratch, SavedRepositories repositories, Map<String, String> environment) {
    /**
     * Which database to restore, and how.
     *
     * @param cluster empty for this server only
     * @param unattended whether the server is to go on without Steward
     */
    public record Request(
            String database,
            String newName,
            Location from,
            OnCluster cluster,
            boolean unattended,
            RestoreOptions options,
            Set<ObjectId> excluded,
            String definer) {
        boolean isCopy() {
            return !database.equals(newName);
        }
    }

    /** The backup, or else why Steward cannot read it. */
    private record Look(Optional<Backup> backup, Optional<Failure> failure) {}

    public ServerSide.Start table(
            TableName source,
            TableName target,
            boolean replace,
            boolean acceptLoss,
            Location from,
            OnCluster cluster,
            Server server,
            Job job) {
        new EarlierRestores(journal, Set.of(ObjectId.of(target)), new LiveGuard(), server.pinnedSession(job))
                .requireNoneHalfwayOrStaged(target);
        Backup backup =
                lookInto(from, source.database(), server.session(job)).backup.orElse(null);
        var losses = new ArrayList<Note>();
        if (backup != null && backup.table(source).isPresent()) {
            losses.addAll(changesPassedOver(backup, source));
            lackingPolicies(backup, Map.of(source, target), server.session(job)).forEach(losses::add);
        }
        return new ServerSide(server, cluster, job).restore(source, target, replace, losses, acceptLoss, from);
    }

    /**
     * Where it can, Steward creates the definitions as in any restore, and the server only fills the tables. The server's restore of a
     * whole database would start views that write into the original, and would pass over pending mutations.
     */
    public ServerSide.Start database(Request request, Server server, Job job) {
        Session session = server.pinnedSession(job);
        Operation.requireVisible(session);
        Look look = lookInto(request.from(), request.database(), session);
        if (look.backup.isEmpty() || request.unattended() || !request.cluster().isNone()) {
            return byServerAlone(request, look, session);
        }
        Backup backup = look.backup.orElseThrow();
        if (!request.isCopy() && !isUnfinished(request.database(), session)) {
            RestoreDatabase.requireFree(request.database(), session);
        }
        var restore = new RestoreRequest(
                backup,
                RestoreRequest.select(backup, List.of(request.database()), List.of()),
                request.isCopy()
                        ? new Renaming(Map.of(request.database(), request.newName()), Map.of())
                        : Renaming.NONE,
                request.isCopy() ? request.options() : request.options().allowing(Permission.STREAMS),
                null,
                OnCluster.NONE,
                Map.of(),
                Set.of(),
                request.excluded(),
                request.definer());

        Plan plan = Restorer.plan(
                restore,
                (table, relayed) -> ServerFilledRows.orRelayed(table, relayed, backup, request.from()),
                journal,
                scratch,
                server,
                job);
        return new ServerSide.Start(plan, Optional.empty());
    }

    private static ServerSide.Start byServerAlone(Request request, Look look, Session session) {
        if (request.isCopy()
                || !request.excluded().isEmpty()
                || !request.definer().isEmpty()) {
            throw new Refusal(
                    "A database can get a new name, or lose or change some of its objects, only if Steward creates the definitions itself. "
                            + look.failure
                                    .map(failure -> "For that it must read the backup. " + failure.problem())
                                    .orElse("That takes one server, and Steward must wait for it."),
                    look.failure
                            .map(Failure::remedy)
                            .orElse(Remedy.NONE)
                            .and(Remedy.of("You can also restore its tables one at a time.", Action.SINGLE_TABLE)));
        }
        var notes = new ArrayList<>(List.of(
                Note.warning(
                        "Its materialized views, consumers and refreshes start as soon as the server has restored it."),
                ServerSide.GOES_ON));
        look.failure.ifPresent(failure -> notes.add(Note.info(
                "Steward could not look into the backup, so the server restores it alone. " + failure.problem())));
        look.backup.ifPresent(backup -> notes.addAll(lossesIn(request.database(), backup, session)));
        String id = Operation.newId();
        var step = new RestoreDatabase(
                new DatabaseDefinitions(request.database(), request.from(), request.cluster(), id),
                request.options().dropsExpiredRows());
        step.check(session);
        // Two such restores at once would both find the database free, and both add the rows.
        var guard = new LiveGuard();
        guard.lock(new TableName(request.database(), "*"));
        List<Note> accepted = Losses.require(notes, request.options().acceptsLoss());
        var plan = new Plan(step.description(), session.serverId(), List.of(step), accepted);
        return new ServerSide.Start(plan.guardedBy(guard), Optional.of(id));
    }

    private static List<Note> lossesIn(String database, Backup backup, Session session) {
        var losses = new ArrayList<Note>();
        var targets = new HashMap<TableName, TableName>();
        for (TableEntry table :
                backup.database(database).map(DatabaseEntry::objects).orElse(List.of())) {
            targets.put(table.name(), table.name());
            losses.addAll(changesPassedOver(backup, table.name()));
            if (backup.dataOf(table.name()) instanceof TableData.NoRows none && none.unsaved()) {
                losses.add(Losses.note(table.name() + " would come back empty. " + none.reason()));
            }
        }
        lackingPolicies(backup, targets, session).forEach(losses::add);
        return losses;
    }

    /** The server's restore cannot bring the accounts along, so that is not offered. */
    private static Stream<Note> lackingPolicies(Backup backup, Map<TableName, TableName> targets, Session session) {
        return new PolicyCheck(backup, Set.of(), session)
                .ofTables(targets).stream().map(note -> Losses.note(note.text()));
    }

    /** RESTORE attaches the parts as they are. A column that was waiting to be renamed then reads as zeros. */
    private static List<Note> changesPassedOver(Backup backup, TableName table) {
        Definition definition = backup.definitionOf(table);
        List<PendingMutation> passedOver = backup.dataOf(table).parts().stream()
                .flatMap(part -> part.pending().stream())
                .filter(mutation -> mutation.changesValuesOf(definition)
                        || mutation.command().matches("(?s)(RENAME|APPLY PATCHES).*"))
                .toList();
        String sentence = PendingMutation.sentenceOn(table, passedOver)
                + " The server would restore it without that, so values would be wrong. Steward's own restore of this backup gets them right.";
        return passedOver.isEmpty() ? List.of() : List.of(Losses.note(sentence));
    }

    /** A restore that stopped halfway is finished by repeating it, although the database has tables by then. */
    private boolean isUnfinished(String database, Session session) {
        return UnfinishedEntries.in(journal, session.serverId()).stream()
                .flatMap(entry -> entry.factsOf(RestoreFacts.class))
                .flatMap(facts -> facts.subject().stream())
                .anyMatch(id -> id.database().equals(database));
    }

    /** The statements are read at once, because they may lie in a base that Steward cannot find. */
    private Look lookInto(Location place, String database, Session session) {
        try {
            Backup backup = BackupAddress.of(place, session).open(repositories, environment, session.job());
            List<ObjectId> wanted = backup.objects().stream()
                    .filter(id -> id.database().equals(database))
                    .toList();
            backup.fetch(wanted, session.job());
            return new Look(Optional.of(backup), Optional.empty());
        } catch (Failure unreadable) {
            session.job().throwIfCancelled();
            return new Look(Optional.empty(), Optional.of(unreadable));
        }
    }
}
