package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.BackupWriter;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Progress;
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
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads the definitions of one backup from the server, and hands them to its writer. */
final class SchemaBackup {
    /**
     * What was saved, and what was not.
     *
     * @param unlisted the kinds of global object that the user may not list
     * @param tables the tables that may have rows; empty for a backup without rows
     * @param skipped the objects that kept changing, or could not be read
     * @param unsaved sentences on the objects that no backup can hold
     * @param gaps sentences on what else the backup lacks
     */
    record Saved(
            Set<ObjectId> held,
            Set<ObjectId.Group> unlisted,
            List<TableName> detached,
            boolean listedDetached,
            List<RowBackup.Table> tables,
            List<String> skipped,
            List<String> unsaved,
            List<String> gaps) {}

    private final Session session;
    private final LiveSchema schema;
    private final BackupRequest request;
    private final BackupWriter writer;
    private final Job job;
    private final Credentials credentials;
    private final Visibility visibility;
    private final Set<ObjectId> held = new HashSet<>();
    private final Set<ObjectId.Group> unlisted = new HashSet<>();
    private final Set<UUID> uuids = new HashSet<>();
    private final List<TableName> detached = new ArrayList<>();
    private final List<RowBackup.Table> tables = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<String> unsaved = new ArrayList<>();
    private final List<String> gaps = new ArrayList<>();

    SchemaBackup(
            Session session,
            BackupRequest request,
            BackupWriter writer,
            Credentials credentials,
            Visibility visibility) {
        this.session = session;
        this.schema = new LiveSchema(session);
        this.request = request;
        this.writer = writer;
        this.job = session.job();
        this.credentials = credentials;
        this.visibility = visibility;
    }

    /** Where the server does not list detached tables, it tries the tables of the earlier backups. */
    Saved save(List<LiveDatabase> databases, EarlierBackups earlier) {
        // A database's own statement counts as one object, so that empty databases move the progress bar too.
        long total = databases.size()
                + schema.engines(databases).keySet().stream()
                        .filter(request.selection()::covers)
                        .count();
        job.begin("Backing up", total, Progress.Unit.ITEMS);
        Optional<List<TableName>> allDetached = schema.detachedIn(LiveDatabase.namesOfLocal(databases));
        Map<UUID, TableName> unread = databases.size() > 1 ? schema.namesByUuid(databases) : new HashMap<>();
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
        unread.keySet().removeAll(uuids);
        skipMoved(unread, databases);
        if (request.selection().globals()) {
            LiveGlobals.GROUPS.forEach(this::addGlobals);
        }
        return new Saved(held, unlisted, detached, allDetached.isPresent(), tables, skipped, unsaved, gaps);
    }

    /** The databases are read one after another, so a table that is renamed into one that has been read would be in none. */
    private void skipMoved(Map<UUID, TableName> unread, List<LiveDatabase> databases) {
        unread.values().removeIf(name -> !request.selection().covers(name));
        if (!unread.isEmpty()) {
            schema.namesByUuid(databases).forEach((uuid, name) -> {
                TableName former = unread.get(uuid);
                if (former != null && !former.database().equals(name.database())) {
                    skipped.add(former + ", which was renamed to " + name);
                }
            });
        }
    }

    /** Returns how many objects of the database were saved. */
    private int add(LiveDatabase database, List<TableName> perhapsDetached) {
        String name = database.name();
        if (!Utf8.isWellFormed(name)) {
            leaveOut("Database " + Quote.name(name));
            return 0;
        }
        Set<String> only = request.selection().tablesIn(name);
        ConsistentSchemaRead read = database.isProxy()
                ? ConsistentSchemaRead.NOTHING
                : ConsistentSchemaRead.of(name, request.selection(), schema, job);
        Map<String, LiveObject> objects = withDetached(name, read, perhapsDetached);
        for (String table : List.copyOf(objects.keySet())) {
            if (!Utf8.isWellFormed(table)) {
                objects.remove(table);
                leaveOut(new TableName(name, table).toString());
            }
        }
        read.skipped().forEach(table -> skipped.add(new TableName(name, table).toString()));
        if (only.isEmpty() && !visibility.coversAllOf(name)) {
            gaps.add("This user may not see all of " + name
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
            Optional.ofNullable(object.uuid()).ifPresent(uuids::add);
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

    /** ch-backup's catalogue and tarballs have their names in UTF-8. */
    private void leaveOut(String object) {
        unsaved.add(object + " is not in the backup, because its name is not valid UTF-8. Rename it to back it up.");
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
                    if (Utf8.isWellFormed(table.table())) {
                        detached.add(table);
                        gaps.add(table + " is detached. The backup holds its definition.");
                    }
                });
            }
        }
        return objects;
    }

    private void addGlobals(ObjectId.Group group) {
        credentials
                .resolve(
                        new LiveGlobals(session).read(group, why -> {
                            gaps.add(why);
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
