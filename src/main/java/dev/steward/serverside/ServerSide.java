package dev.steward.serverside;

import static java.util.stream.Collectors.joining;

import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.ServerRestoredTable;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.step.load.ReleaseTtl;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans the server's own backups and restores. */
public final class ServerSide {
    static final Note GOES_ON = Note.info("The server goes on with this even if Steward is closed.");

    private final Session session;
    private final OnCluster cluster;

    /** A plan, and the ID of the operation that it leaves running on the server. A plan that sees its work through has none. */
    public record Start(Plan plan, Optional<String> operation) {}

    /** The cluster is empty for this server only. */
    public ServerSide(Server server, OnCluster cluster, Job job) {
        session = server.pinnedSession(job);
        this.cluster = cluster;
    }

    /** Starting a backup or restore changes no live table, so a plain undo passes over it. The restore of a database is undone like any other, once it has ended. */
    public static Reversal reversal() {
        Predicate<StepFacts> starting = facts -> facts instanceof ServerSideFacts
                || facts instanceof PreparationFacts.CreateWorkDatabase
                || facts instanceof PreparationFacts.TakeSnapshot;
        return new Reversal(
                starting,
                (entry, session, job) -> {
                    if (entry.factsOf(ServerSideFacts.Restore.class).anyMatch(restore -> restore.staged() == null)) {
                        throw new Refusal(
                                "Steward knows of no table that this restore has created.",
                                Remedy.of(
                                        "If the server has restored some, look at its backups and restores, and then undo again.",
                                        Action.SHOW_OPERATIONS));
                    }
                    throw new Refusal(
                            "That entry has changed no live table, so there is nothing to undo.",
                            "A restored table that was not put in place can be purged. A backup that the server has made must be deleted on the server.");
                },
                entry -> entry.hasOnly(starting)
                        && (entry.status() == JournalEntry.Status.FAILED
                                || entry.factsOf(ServerSideFacts.Restore.class)
                                        .allMatch(restore -> restore.staged() != null)));
    }

    /** By ID, the restores on this server whose second plan has not been carried out. */
    static Map<String, ServerSideFacts.Restore> waiting(Journal.Contents journal, String serverId) {
        var waiting = new HashMap<String, ServerSideFacts.Restore>();
        // The entries come newest first, so these are what later entries have dealt with.
        var tables = new HashSet<TableName>();
        var databases = new HashSet<String>();
        for (JournalEntry entry : journal.entries()) {
            if (!entry.origin().serverId().equals(serverId) || AsideTable.isOpeningOrClosing(entry)) {
                continue;
            }
            for (StepRecord step : entry.steps()) {
                if (!step.mayHaveRun()) {
                    continue;
                }
                StepFacts facts = step.facts();
                if (facts instanceof ServerSideFacts.Restore restore) {
                    if (restore.swapNames()
                            .map(names -> tables.add(names.aside()))
                            .orElseGet(() -> restore.holdsTtls() && databases.add(restore.restoredDatabase()))) {
                        waiting.put(restore.operation(), restore);
                    }
                } else if (facts instanceof PreparationFacts.ReleaseTtl released
                        && entry.status() == JournalEntry.Status.DONE) {
                    databases.add(released.database());
                } else {
                    facts.swapNames()
                            .map(SwapNames::aside)
                            .or(facts::vacatedName)
                            .ifPresent(tables::add);
                }
            }
        }
        return waiting;
    }

    /** Refuses a backup that would lack rows, unless the user accepts that. */
    public Start backUp(Selection selection, Location to, BackupOptions options) {
        String id = Operation.newId();
        return new Start(new ServerBackup(id, cluster, session).plan(selection, to, options), Optional.of(id));
    }

    /** The table is staged. {@link #placing} then puts it in place. */
    Start restore(
            TableName source, TableName target, boolean replace, List<Note> losses, boolean acceptLoss, Location from) {
        var schema = new LiveSchema(session);
        LiveDatabase database = schema.database(target.database())
                .orElseThrow(() -> new Refusal(
                        "There is no database " + target.database() + ".",
                        "Restore the whole database, or restore the table into a database that exists."));
        Optional<LiveObject> live = schema.object(target);
        if (live.isPresent() && !replace) {
            throw new Refusal(
                    target + " already exists on the server.",
                    Remedy.of(
                            "Replace it, or restore under another name. A table that is replaced is set aside until you purge it.",
                            Action.REPLACE,
                            Action.OTHER_NAME));
        }
        Stream.of(live, schema.object(source)).flatMap(Optional::stream).forEach(object -> {
            if (object.definition().kind() != ObjectKind.TABLE) {
                throw notATable(object.name(), object.definition().kind());
            }
            requireOwnKeeperPath(object);
        });
        ServerRestoredTable staged = ServerRestoredTable.of(target, !source.equals(target), database, cluster, session);
        var notes = new ArrayList<>(losses);
        notes.add(Note.info("The server restores the table as " + staged.names().aside()
                + ". When that is done, a second plan shows how it differs from the live table and puts it in place."));
        notes.add(GOES_ON);
        var step = new RestoreTable(
                "Restore " + source + (source.equals(target) ? "" : " as " + target) + " from " + from,
                Operation.newId(),
                Sql.of("RESTORE TABLE ? AS ?? FROM ?", source, staged.names().aside(), cluster, from.sql()),
                staged);
        return new Start(staged.starting(step, source, notes, acceptLoss, session), Optional.of(step.id()));
    }

    /** The second plan of a restore that has come to a good end. */
    public Plan placing(String id, RestoreOptions options, Journal.Contents journal) {
        Operation.named(id, session).requireDone();
        ServerSideFacts.Restore facts = waiting(journal, session.serverId()).get(id);
        if (facts == null) {
            throw new Refusal(
                    "No table of " + id + " is waiting to be put in place.", "The journal shows what became of it.");
        }
        try {
            return facts.staged() != null
                    ? new ServerRestoredTable(facts.staged()).placing(options, session)
                    : startingTtls(facts, options);
        } catch (Refusal refusal) {
            Remedy remedy = refusal.remedy()
                    .and(Remedy.of(
                            "The server need not restore it again: continue this restore with your choice.",
                            Action.WATCH_OPERATION,
                            id));
            throw facts.staged() != null
                    ? new Refusal(refusal.problem(), remedy)
                    : new Failure(
                            refusal.problem() + " The database is restored, and its TTLs are held until you choose.",
                            remedy);
        }
    }

    private Plan startingTtls(ServerSideFacts.Restore facts, RestoreOptions options) {
        String database = facts.restoredDatabase();
        var notes = new ArrayList<Note>();
        var steps = new ArrayList<Step>();
        var refusals = new ArrayList<Refusal>();
        var owners = new HashMap<TableName, TableName>();
        new LiveSchema(session)
                .innerTables(List.of(database))
                .forEach((owner, inner) -> inner.forEach(table -> owners.put(table, owner)));
        for (LiveObject table : new LiveSchema(session).objects(database)) {
            try {
                if (RestoreDatabase.hasTtl(table)) {
                    TableName owner = owners.getOrDefault(table.name(), table.name());
                    steps.addAll(
                            ReleaseTtl.of(table.name(), table.definition(), owner, facts.cluster(), options, session)
                                    .addingTo(notes));
                }
            } catch (Refusal refusal) {
                refusals.add(refusal);
            }
        }
        // The user's answer will hold for all tables, so all are named.
        if (!refusals.isEmpty()) {
            throw new Refusal(
                    refusals.stream().map(Refusal::problem).collect(joining("\n")),
                    refusals.get(0).remedy());
        }
        return new Plan(
                (options.removesTtls() ? "Remove" : "Start") + " the TTLs in the restored database " + database,
                session.serverId(),
                steps,
                notes);
    }

    static Refusal notATable(TableName name, ObjectKind kind) {
        return new Refusal(
                name + " is a " + kind.noun() + ". On its own, the server restores only a table safely.",
                "Restore its whole database, or its definition from one of Steward's backups.");
    }

    public Plan cancel(String id) {
        Operation operation = Operation.named(id, session);
        if (operation.status() != Operation.Status.RUNNING) {
            throw new Refusal(
                    operation.title() + " is no longer running: it is "
                            + operation.status().word() + ".",
                    "");
        }
        if (!Operation.canBeKilled(session)) {
            throw new Refusal(
                    "Before 24.2, ClickHouse cannot stop a backup or restore of its own.", "Wait until it has ended.");
        }
        String title = "Cancel: " + operation.title();
        return new Plan(
                title, session.serverId(), List.of(new CancelOperation(title, id, session.cloudNodes())), List.of());
    }

    /** RESTORE keeps a Keeper path as it is, so the copy would clash with the live table, or join it. */
    private static void requireOwnKeeperPath(LiveObject live) {
        TableEngine engine = TableEngine.of(live.definition());
        if (engine.isMergeTree()
                && engine.keeperArguments().stream().limit(1).anyMatch(path -> !path.contains("{uuid}"))) {
            throw new Refusal(
                    "A copy of " + live.name() + " that the server restores would share its Keeper path.",
                    "Restore it on another cluster, or from one of Steward's backups, which gives it a path of its own.");
        }
    }
}
