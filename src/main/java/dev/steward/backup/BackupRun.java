package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.BackupScope;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Omission;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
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
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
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
    private final EarlierBackups earlier;
    private final Visibility visibility;
    private final Set<ObjectId> held = new HashSet<>();
    private final Set<ObjectId.Group> unlisted = new HashSet<>();
    private final List<TableName> detached = new ArrayList<>();
    private final SortedMap<TableName, Omission.Kind> incomplete = new TreeMap<>();
    private final List<String> unsaved = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<RowBackup.Table> tables = new ArrayList<>();

    /** What the user should hear of at once, beyond what every backup leaves out. */
    private final List<String> unseen = new ArrayList<>();

    BackupRun(Session session, BackupRequest request, EarlierBackups earlier, BackupWriter writer, Job job) {
        this.earlier = earlier;
        visibility = new Visibility(session);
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
            writer.pieces().begin(InterruptedBackup.recordOf(request, session.server(), clock.instant()));
        }
        Optional<List<TableName>> allDetached = schema.detachedIn(databases.stream()
                .filter(database -> !database.isProxy())
                .map(LiveDatabase::name)
                .toList());
        long done = 0;
        for (LiveDatabase database : databases) {
            job.describe("Backing up " + database.name());
            done += 1 + add(database, allDetached.orElseGet(() -> earlier.tablesIn(database.name())));
            if (writer.isFull()) {
                writer.flush(job);
                job.begin("Backing up", total, Progress.Unit.ITEMS);
            }
            job.advanceTo(done);
        }
        if (request.selection().globals()) {
            LiveGlobals.GROUPS.forEach(this::addGlobals);
        }
        Optional.ofNullable(request.rows()).ifPresent(chosen -> addRows(chosen, clock));
        UnsavedData.otherShards(session).ifPresent(unseen::add);
        if (allDetached.isEmpty()) {
            unseen.add(UnsavedData.UNLISTED_DETACHED);
        }
        BackupScope scope = scopeOf(databases);
        boolean accepted = request.consent().contains(BackupRequest.Consent.INCOMPLETE);
        unseen.addAll(0, accepted ? unsaved : List.of());
        writer.finish(
                clock.instant(),
                new Coverage(
                        Stream.concat(skipped.stream(), accepted ? Stream.empty() : unsaved.stream())
                                .toList(),
                        credentials.masked(),
                        Stream.concat(Stream.of(BackupResult.NOT_HELD), unseen.stream())
                                .toList(),
                        scope),
                job);
        return Stream.concat(credentials.warnings(request.repository().encrypts()).stream(), unseen.stream())
                .toList();
    }

    /** It also says what the user could not see. */
    private BackupScope scopeOf(List<LiveDatabase> databases) {
        Selection selection = request.selection();
        String user = session.server().info().user();
        if (selection.isEverything() && !visibility.coversAllDatabases()) {
            unseen.add(
                    0,
                    "User " + user + " may not see every database, and the backup holds only these: "
                            + Amounts.some(
                                    databases.stream().map(LiveDatabase::name).toList())
                            + ". For the rest it needs: GRANT SHOW ON *.*");
        }
        List<Omission> omissions = earlier.omittedBy(
                id -> !held.contains(id) && (id.isGlobal() ? unlisted.contains(id.group()) : !visibility.covers(id)),
                incomplete);
        List<ObjectId> lost = omissions.stream().map(Omission::id).distinct().toList();
        if (!lost.isEmpty()) {
            unseen.add(
                    0,
                    "User " + user + " can no longer see or save all of: " + Amounts.some(lost)
                            + ". Pruning keeps the earlier backups that hold them.");
        }
        List<String> gone = earlier.databases().stream()
                .filter(id -> !held.contains(id) && !lost.contains(id))
                .map(ObjectId::database)
                .toList();
        if (!gone.isEmpty()) {
            unseen.add("These databases were in the backup before, and count as dropped: " + Amounts.some(gone)
                    + ". If one is only detached, attach it and back up again before you prune.");
        }
        return new BackupScope(
                user,
                selection.isEverything(),
                selection.databases(),
                selection.excluded(),
                detached,
                unsaved,
                omissions);
    }

    private void addRows(Selection chosen, Clock clock) {
        var rows = new RowBackup(
                session,
                writer.pieces(),
                request.keepsSecrets(),
                table -> request.selection().covers(table)
                        && chosen.covers(table)
                        && !held.contains(ObjectId.of(table))
                        && !InnerTables.isInner(table.table()),
                clock,
                job);
        var wanted = new ArrayList<RowBackup.Table>();
        var buffers = new ArrayList<TableName>();
        for (RowBackup.Table table : tables) {
            Definition definition = table.holder().definition();
            String why = Rows.whyNotSaved(definition);
            if (!chosen.covers(table.owner())) {
                rows.leaveOut(table.name(), why.isEmpty() ? SavedRows.NOT_CHOSEN : why);
            } else if (detached.contains(table.owner())
                    && (Rows.areIn(definition)
                            || !InnerTables.of(table.owner(), definition).isEmpty())
                    && table.holder().name().equals(table.owner())) {
                rows.cannotSave(table.name(), "The table is detached.");
            } else if (why.isEmpty()) {
                wanted.add(table);
            } else if (Rows.areIn(definition) && Rows.countIn(table.holder().name(), definition, session) > 0) {
                rows.cannotSave(table.name(), why);
            } else {
                rows.leaveOut(table.name(), why);
                if (UnsavedData.mayHoldRowsBack(table.holder())) {
                    buffers.add(table.name());
                }
            }
        }
        unseen.addAll(UnsavedData.waitingRows(buffers, session));
        UnsavedData.unknownMutations(session).ifPresent(unseen::add);
        RowIndex index = rows.save(wanted);
        incomplete.putAll(rows.incomplete());
        rows.dropped()
                .forEach(table ->
                        unseen.add(table + " was dropped during the backup, which holds only its definition."));
        for (SavedRows saved : index.tables().values()) {
            if (incomplete.containsKey(saved.table())) {
                unsaved.add(
                        saved.areSaved()
                                ? saved.warning()
                                : "The rows of " + saved.table() + " are not in the backup. " + saved.whyNone());
            } else if (!saved.warning().isEmpty()) {
                unseen.add(saved.warning());
            }
        }
        writer.add(index, job);
        skipped.addAll(rows.skipped());
    }

    /** Returns how many objects it holds. */
    private int add(LiveDatabase database, List<TableName> perhapsDetached) {
        String name = database.name();
        Set<String> only = request.selection().tablesIn(name);
        ConsistentSchemaRead read = database.isProxy()
                ? ConsistentSchemaRead.NOTHING
                : ConsistentSchemaRead.of(name, request.selection(), schema, job);
        Map<String, LiveObject> objects = withDetached(name, read, perhapsDetached);
        read.skipped().forEach(table -> skipped.add(new TableName(name, table).toString()));
        if (only.isEmpty() && !visibility.coversAllOf(name)) {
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
                definitionsOf(objects.values()),
                (revealing, ids) -> definitionsOf(new LiveSchema(revealing)
                        .objects(name, ids.stream().map(ObjectId::name).toList())));
        var entries = new TreeMap<String, TableEntry>();
        var stored = new TreeMap<String, Definition>();
        objects.forEach((table, object) -> {
            entries.put(table, new TableEntry(object.name(), object.engine(), object.uuid()));
            Definition definition = requireNonNull(definitions.get(ObjectId.of(object.name())));
            Optional<LiveObject> inner = Optional.ofNullable(objects.get(InnerTables.nameFor(table, object.uuid())));
            List<LiveObject> series = InnerTables.ofTimeSeries(table, object.engine(), object.uuid()).stream()
                    .flatMap(role -> Stream.ofNullable(objects.get(role)))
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
        held.add(id);
        held.addAll(definitions.keySet());
        return entry.objects().size();
    }

    /** The server still shows the statement of a detached object. */
    private Map<String, LiveObject> withDetached(
            String database, ConsistentSchemaRead read, List<TableName> candidates) {
        var objects = new TreeMap<>(read.objects());
        for (TableName table : candidates) {
            if (table.database().equals(database)
                    && !objects.containsKey(table.table())
                    && !read.skipped().contains(table.table())
                    && request.selection().covers(table)
                    && visibility.covers(ObjectId.of(table))) {
                schema.detached(table).ifPresent(definition -> {
                    objects.put(table.table(), new LiveObject(table, definition.engine(), definition));
                    detached.add(table);
                    unseen.add(table + " is detached. The backup holds its definition.");
                });
            }
        }
        return objects;
    }

    private void addGlobals(ObjectId.Group group) {
        credentials
                .resolve(
                        new LiveGlobals(session).read(group, why -> {
                            unseen.add(why);
                            unlisted.add(group);
                        }),
                        (revealing, ids) -> new LiveGlobals(revealing).read(group, again -> {}))
                .forEach((id, definition) -> {
                    writer.add(id, definition, job);
                    held.add(id);
                });
    }

    private static Map<ObjectId, Definition> definitionsOf(Collection<LiveObject> objects) {
        return objects.stream().collect(toMap(object -> ObjectId.of(object.name()), LiveObject::definition));
    }
}
