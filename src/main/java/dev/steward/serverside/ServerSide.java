package dev.steward.serverside;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.StepRecord;
import dev.steward.restore.Staged;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.schema.TableStamp;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the server's own backups and restores. */
public final class ServerSide {
    private final Session session;
    private final String cluster;

    /** A plan that starts an operation, and the ID by which that is found afterwards. */
    public record Start(Plan plan, String id) {}

    /** The cluster is empty for this server only. */
    public ServerSide(Server server, String cluster, Job job) {
        session = server.pinnedSession(job);
        this.cluster = cluster;
    }

    /** Starting one changes no live table, so a plain undo passes over it. A whole database is the exception, and stays. */
    public static Reversal reversal() {
        Set<String> kinds = Set.of(OperationStep.BACKUP, OperationStep.RESTORE, OperationStep.CANCEL);
        return new Reversal(
                kinds,
                (entry, session, job) -> {
                    throw new Refusal(
                            "What the server has backed up or restored by itself cannot be undone.",
                            "A table that is not in place can be purged; a database or a backup is removed by hand.");
                },
                entry -> !entry.steps().isEmpty()
                        && entry.steps().stream()
                                .allMatch(step -> kinds.contains(step.kind())
                                        && (!step.kind().equals(OperationStep.RESTORE)
                                                || step.undoFacts().has("aside"))));
    }

    /** The tables that restores have built on this server, and that no entry has put in place since, by the operations' IDs. */
    public static Map<String, Staged> waiting(Journal.Contents journal, String serverId) {
        var waiting = new HashMap<String, Staged>();
        var placed = new HashSet<String>();
        for (JournalEntry entry : journal.entries()) {
            entry.steps().stream()
                    .filter(step ->
                            entry.origin().serverId().equals(serverId) && step.status() != StepRecord.Status.NOT_DONE)
                    .forEach(step -> {
                        JsonNode facts = step.undoFacts();
                        String aside =
                                facts.path("aside").asText(facts.path("table").asText());
                        if (!step.kind().equals(OperationStep.RESTORE)) {
                            placed.add(aside);
                        } else if (facts.has("aside") && !placed.contains(aside)) {
                            waiting.put(facts.path("operation").asText(), Staged.fromJson(facts));
                        }
                    });
        }
        return waiting;
    }

    /** With a base, only what that lacks is written. A bandwidth of 0 bytes a second is no limit. */
    public Start backUp(Selection selection, Location to, @Nullable Location base, long bandwidth) {
        List<String> touched = BackupMaker.databasesOf(session.server(), selection, session.job()).stream()
                .map(LiveDatabase::name)
                .toList();
        List<String> databases = selection.isEverything() ? touched : selection.databases();
        List<TableName> tables = selection.tables().stream()
                .filter(table -> !databases.contains(table.database()))
                .toList();
        List<Sql> elements = Stream.concat(
                        databases.stream().map(name -> Sql.of("DATABASE ?", Sql.name(name))),
                        tables.stream().map(table -> Sql.of("TABLE ?", table)))
                .toList();
        List<Sql> grants = Stream.concat(
                        databases.stream().map(name -> Sql.of("BACKUP ON ?.*", Sql.name(name))),
                        tables.stream().map(table -> Sql.of("BACKUP ON ?", table)))
                .toList();
        String id = newId();
        Sql sql = Sql.of(
                "BACKUP ?? TO ? SETTINGS id = ??? ASYNC",
                Sql.join(", ", elements),
                onCluster(),
                to.sql(),
                id,
                base == null ? Sql.of("") : Sql.of(", base_backup = ?", base.sql()),
                bandwidth == 0 ? Sql.of("") : Sql.of(", max_backup_bandwidth = ?", bandwidth));
        String title = "Back up "
                + Amounts.some(Stream.concat(databases.stream(), tables.stream().map(TableName::toString))
                        .toList()) + " to " + to;
        return start(
                new OperationStep(OperationStep.BACKUP, title, id, sql, grants, null),
                Note.info("The server writes it in its own format, which Steward cannot look into."
                        + (base == null ? "" : " It cannot be restored without " + base + ".")));
    }

    /** The table is built beside its name. {@link #placing} then puts it there. */
    public Start restore(TableName source, TableName target, boolean replace, Location from) {
        var schema = new LiveSchema(session);
        if (schema.database(target.database()).isEmpty()) {
            throw new Refusal(
                    "There is no database " + target.database() + ".",
                    "Restore all of it, or choose a name in one that exists.");
        }
        Optional<LiveObject> live = schema.object(target);
        if (live.isPresent() && !replace) {
            throw new Refusal(
                    target + " already exists on the server.",
                    "Replace it (--replace), which keeps the live one set aside, or restore under another name (--as).");
        }
        Stream.of(live, schema.object(source)).flatMap(Optional::stream).forEach(object -> {
            if (object.definition().kind() != ObjectKind.TABLE) {
                throw new Refusal(
                        object.name() + " is a " + object.definition().kind().noun()
                                + ", and a second one beside it could act twice.",
                        "Restore its database under another name, or its definition from one of Steward's backups.");
            }
            requireOwnKeeperPath(object);
        });
        Staged staged = Staged.beside(target, cluster, session);
        String id = newId();
        Sql sql = Sql.of(
                "RESTORE TABLE ? AS ?? FROM ? SETTINGS id = ? ASYNC",
                source,
                staged.aside(),
                onCluster(),
                from.sql(),
                id);
        String title = "Restore " + source + (source.equals(target) ? "" : " as " + target) + " from " + from;
        return start(
                new OperationStep(
                        OperationStep.RESTORE,
                        title,
                        id,
                        sql,
                        List.of(Sql.of("CREATE TABLE, INSERT ON ?", staged.aside())),
                        staged),
                Note.info("The server builds it as " + staged.aside()
                        + ". When that is done, a second plan shows how it differs and puts it in place."));
    }

    /** Only under a name that is free. */
    public Start restoreDatabase(String source, String target, Location from) {
        var schema = new LiveSchema(session);
        if (schema.database(target).isPresent()) {
            throw new Refusal(
                    "The database " + target + " already exists on the server.",
                    "Restore it under another name (--as), or a table at a time.");
        }
        schema.objects(
                        source,
                        schema.stamps(source).stream().map(TableStamp::table).toList())
                .forEach(ServerSide::requireOwnKeeperPath);
        String id = newId();
        Sql sql = Sql.of(
                "RESTORE DATABASE ? AS ?? FROM ? SETTINGS id = ? ASYNC",
                Sql.name(source),
                Sql.name(target),
                onCluster(),
                from.sql(),
                id);
        return start(
                new OperationStep(
                        OperationStep.RESTORE,
                        "Restore database " + source + (source.equals(target) ? "" : " as " + target) + " from " + from,
                        id,
                        sql,
                        List.of(Sql.of("CREATE DATABASE, CREATE TABLE, INSERT ON ?.*", Sql.name(target))),
                        null),
                Note.warning(
                        "The server holds nothing back: materialized views, consumers and refreshes start at once. Undo cannot take this back, and a failure leaves part of the database."));
    }

    /** For a restore of one table that has come to a good end. */
    public Plan placing(String id, boolean acceptLoss, Journal.Contents journal) {
        Operation.named(id, session).requireDone();
        return Optional.ofNullable(waiting(journal, session.serverId()).get(id))
                .orElseThrow(() -> new Refusal(
                        "No table of " + id + " is waiting to be put in place.",
                        "The journal shows what became of it."))
                .placing(acceptLoss, session);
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
                    "Before 24.2, ClickHouse cannot stop a backup or restore of its own.", "Wait for its end.");
        }
        String title = "Cancel: " + operation.title();
        return new Plan(
                title,
                session.serverId(),
                List.of(new OperationStep(OperationStep.CANCEL, title, id, Operation.killing(id), List.of(), null)),
                List.of());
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

    private Start start(OperationStep step, Note note) {
        return new Start(
                new Plan(
                        step.description(),
                        session.serverId(),
                        List.of(step),
                        List.of(note, Note.info("It goes on at the server if Steward is closed."))),
                step.id());
    }

    private Sql onCluster() {
        return Sql.onCluster(cluster);
    }

    private static String newId() {
        return "steward-" + UUID.randomUUID().toString().substring(0, 13);
    }
}
