package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.BackupWriter;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveGlobals;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads one backup's statements and rows from the server, and hands them to its writer. */
final class BackupRun {
    private final Session session;
    private final LiveSchema schema;
    private final BackupRequest request;
    private final BackupWriter writer;
    private final Job job;
    private final Credentials credentials;
    private final List<String> skipped = new ArrayList<>();
    private final List<RowBackup.Table> tables = new ArrayList<>();

    /** What the user should hear of at once, beyond what every backup leaves out. */
    private final List<String> unseen = new ArrayList<>();

    BackupRun(Session session, BackupRequest request, BackupWriter writer, Job job) {
        this.session = session;
        this.schema = new LiveSchema(session);
        this.request = request;
        this.writer = writer;
        this.job = job;
        credentials = new Credentials(session, request.keepsSecrets());
    }

    /** Returns the warnings. */
    List<String> write(List<LiveDatabase> databases, Clock clock) {
        // A database's own statement counts as one object, so that empty ones move the bar too.
        long total = databases.size()
                + schema.engines(databases).keySet().stream()
                        .filter(request.selection()::covers)
                        .count();
        job.begin("Backing up", total, Progress.Unit.ITEMS);
        writer.start();
        if (request.rows() != null) {
            writer.pieces().begin(Interrupted.recordOf(request, session.server(), clock.instant()));
        }
        long done = 0;
        for (LiveDatabase database : databases) {
            job.describe("Backing up " + database.name());
            done += 1 + add(database);
            if (writer.isFull()) {
                writer.flush(job);
                job.begin("Backing up", total, Progress.Unit.ITEMS);
            }
            job.advanceTo(done);
        }
        if (request.selection().globals()) {
            LiveGlobals.GROUPS.forEach(this::addGlobals);
        }
        Optional.ofNullable(request.rows()).ifPresent(chosen -> skipped.addAll(addRows(chosen, clock)));
        otherShards().ifPresent(unseen::add);
        writer.finish(
                clock.instant(),
                skipped,
                credentials.masked(),
                Stream.concat(Stream.of(BackupResult.NOT_HELD), unseen.stream()).toList(),
                job);
        return Stream.concat(credentials.warnings(request.repository().encrypts()).stream(), unseen.stream())
                .toList();
    }

    /** Returns what had to be skipped. */
    private List<String> addRows(Selection chosen, Clock clock) {
        var rows = new RowBackup(session, writer.pieces(), clock, job);
        var wanted = new ArrayList<RowBackup.Table>();
        for (RowBackup.Table table : tables) {
            String why = Rows.whyNotSaved(table.holder().definition());
            if (why.isEmpty() && chosen.covers(table.owner())) {
                wanted.add(table);
            } else {
                rows.leaveOut(table.name(), why.isEmpty() ? "They were not chosen." : why);
            }
            if (chosen.covers(table.owner())
                    && Rows.areIn(table.holder().definition())
                    && !Rows.canBeSelected(table.holder().definition())) {
                unseen.add("The rows of " + table.name() + " are not in the backup. " + why);
            }
        }
        RowIndex index = rows.save(wanted);
        index.tables().values().stream()
                .map(SavedRows::warning)
                .filter(warning -> !warning.isEmpty())
                .forEach(unseen::add);
        writer.add(index, job);
        return rows.skipped();
    }

    /** Returns how many objects it holds. */
    private int add(LiveDatabase database) {
        String name = database.name();
        Set<String> only = request.selection().tablesIn(name);
        SteadyRead read = database.isProxy() ? SteadyRead.NOTHING : SteadyRead.of(name, only, schema, job);
        read.skipped().forEach(table -> skipped.add(new TableName(name, table).toString()));
        // The server leaves what a user may not see out of its lists, without a word.
        if (only.isEmpty() && session.lacksGrant(Sql.of("SHOW TABLES ON ?.*", Sql.name(name)))) {
            unseen.add("This user may not see all of " + name
                    + ", and the backup holds only what it sees. For the rest it needs: GRANT SHOW ON "
                    + Quote.name(name) + ".*");
        }

        ObjectId id = ObjectId.ofDatabase(name);
        Definition own = requireNonNull(credentials
                .resolve(
                        Map.of(id, schema.definitionOf(database)),
                        (revealing, ids) -> Map.of(id, new LiveSchema(revealing).definitionOf(database)))
                .get(id));
        Map<ObjectId, Definition> definitions = credentials.resolve(
                definitionsOf(read.objects().values()),
                (revealing, ids) -> definitionsOf(new LiveSchema(revealing)
                        .objects(name, ids.stream().map(ObjectId::name).toList())));
        var entries = new TreeMap<String, TableEntry>();
        var stored = new TreeMap<String, Definition>();
        read.objects().forEach((table, object) -> {
            entries.put(table, new TableEntry(object.name(), object.engine(), object.uuid(), List.of()));
            Definition definition = requireNonNull(definitions.get(ObjectId.of(object.name())));
            Optional<LiveObject> inner =
                    Optional.ofNullable(read.objects().get(InnerTables.nameFor(table, object.uuid())));
            List<LiveObject> series = InnerTables.ofTimeSeries(table, object.engine(), object.uuid()).stream()
                    .flatMap(role -> Stream.ofNullable(read.objects().get(role)))
                    .toList();
            if (request.rows() != null && !series.isEmpty()) {
                series.forEach(holder -> tables.add(new RowBackup.Table(holder.name(), holder, object.name())));
            } else if (request.rows() != null
                    && !InnerTables.isInner(table)
                    && (inner.isPresent() || definition.kind() == ObjectKind.TABLE)) {
                tables.add(new RowBackup.Table(object.name(), inner.orElse(object), object.name()));
            }
            stored.put(
                    table,
                    inner.map(LiveObject::uuid).map(definition::withInnerUuid).orElse(definition));
        });
        var entry = new DatabaseEntry(
                name,
                database.engine(),
                database.engine().equals("Replicated") ? TableEngine.of(own).text() : null,
                database.uuid(),
                entries);
        writer.add(entry, own, stored, job);
        return entry.objects().size();
    }

    private void addGlobals(ObjectId.Group group) {
        credentials
                .resolve(
                        new LiveGlobals(session).read(group, unseen::add),
                        (revealing, ids) -> new LiveGlobals(revealing).read(group, again -> {}))
                .forEach((id, definition) -> writer.add(id, definition, job));
    }

    private Optional<String> otherShards() {
        Sql query = Sql.of(
                "SELECT cluster FROM system.clusters GROUP BY cluster HAVING max(is_local) AND uniqExactIf(shard_num, NOT is_local) > 0 AND uniqExact(shard_num) > 1 ORDER BY cluster");
        return ServerFailure.unlessDenied(() -> session.list(query, row -> row.string("cluster")))
                .filter(clusters -> !clusters.isEmpty())
                .map(clusters -> "This server is one shard of " + Amounts.some(clusters)
                        + ". What only the other shards have is not in the backup.");
    }

    private static Map<ObjectId, Definition> definitionsOf(Collection<LiveObject> objects) {
        return objects.stream().collect(toMap(object -> ObjectId.of(object.name()), LiveObject::definition));
    }
}
