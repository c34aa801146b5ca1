package dev.steward.archive.clickhouse;

import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.util.Objects.requireNonNull;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.archive.files.Once;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** An open backup. The index has only the names of its objects, so each statement is read when it is first needed. */
final class NativeBackup implements Backup {

    private final BackupInfo info;
    private final List<IndexedFile> files;
    private final StoredFiles stored;
    private final Layout layout;
    private final SavedData data;
    private final Once.Each<Fingerprint, String> texts = new Once.Each<>();
    private final Map<TableName, TableEntry> tables = new ConcurrentHashMap<>();
    private final Map<TableName, TableName> viewsByInnerTable = new ConcurrentHashMap<>();
    private final Once<Inventory> inventory = new Once<>(this::readInventory);
    private final Once<Map<AccessEntity, String>> access = new Once<>(this::readAccess);

    private final Set<String> damagedAccess = new ConcurrentSkipListSet<>();

    /** @param onlyShard 0 for all shards */
    NativeBackup(BackupInfo info, List<IndexedFile> files, StoredFiles stored, int onlyShard) {
        this.info = info;
        this.files = files;
        this.stored = stored;
        layout = new Layout(files, onlyShard);
        data = new SavedData(this, layout, stored, this::textOf);
        IndexNames.misplacedAmong(files)
                .map(file -> "its index has the damaged name " + file.name())
                .or(layout::fault)
                .ifPresent(fault -> new DamagedBackup(info.name(), fault).raise());
    }

    @Override
    public BackupInfo info() {
        return info;
    }

    @Override
    public long listedBytes() {
        return files.stream().mapToLong(IndexedFile::size).sum();
    }

    @Override
    public Inventory inventory() {
        return inventory.get();
    }

    @Override
    public List<Integer> shards() {
        return List.copyOf(layout.shards());
    }

    @Override
    public Backup ofShard(int shard) {
        return shards().contains(shard) ? new NativeBackup(info, files, stored, shard) : Backup.super.ofShard(shard);
    }

    @Override
    public List<ObjectId> objects() {
        return Stream.concat(
                        layout.databases().stream().map(ObjectId::ofDatabase), layout.statements().keySet().stream())
                .filter(id -> !id.isTable() || !InnerTables.isInner(id.name()))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public boolean holds(ObjectId id) {
        return layout.statements().containsKey(id)
                || (id.isTable()
                        ? viewsByInnerTable.containsKey(id.table())
                        : !id.isGlobal() && layout.databases().contains(id.database()));
    }

    @Override
    public Optional<TableEntry> table(TableName name) {
        if (!tables.containsKey(name) && layout.statements().containsKey(ObjectId.of(name))) {
            readTable(name);
        }
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public List<AccessEntity> access() {
        return List.copyOf(access.get().keySet());
    }

    @Override
    public String statementOf(ObjectId id) {
        SortedMap<Layout.Host, IndexedFile> hosts = layout.statements().get(id);
        if (hosts != null) {
            return textOf(requireNonNull(hosts.get(hosts.firstKey())));
        }
        return switch (id.group()) {
            // Only some tables of this database were backed up.
            case DATABASE -> PLAIN_DATABASE;
            case ACCESS -> statementOf(AccessEntity.among(access(), id));
            default -> InnerTableStatement.of(definitionOf(requireNonNull(viewsByInnerTable.get(id.table()))));
        };
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return requireNonNull(access.get().get(entity));
    }

    @Override
    public TableData dataOf(TableName name) {
        return data.of(viewsByInnerTable.getOrDefault(name, name));
    }

    @Override
    public Encryption encryption() {
        return info.traits().encrypted() ? Encryption.FULL : Encryption.NONE;
    }

    @Override
    public List<String> gaps() {
        var gaps = new ArrayList<String>();
        if (layout.shards().size() > 1) {
            gaps.add("It is a backup of a cluster with " + layout.shards().size()
                    + " shards. A table's rows are those of all shards together, from one replica of each.");
        }
        if (!layout.tablesWithMutations().isEmpty()) {
            gaps.add("Mutations of " + Amounts.some(layout.tablesWithMutations())
                    + " had not finished. A restore will ask whether to apply those that change rows.");
        }
        if (!layout.passedOver().isEmpty()) {
            gaps.add("It also holds " + Amounts.some(List.copyOf(layout.passedOver()))
                    + ", which Steward does not show or restore.");
        }
        access.get();
        damagedAccess.forEach(
                file -> gaps.add("Some users or roles are not listed, because file " + file + " is damaged."));
        return gaps;
    }

    @Override
    public Verification verify(Job job) {
        var unchecked = new AtomicLong();
        Verification result = Verification.of(
                this,
                job,
                (parts, report) -> unchecked.set(new FileChecks(stored, report, job)
                        .run(files, parts.stream().map(NativePart.class::cast).toList())));
        return unchecked.get() == 0
                ? result
                : result.withNote(
                        "Only the size of " + Amounts.count(unchecked.get(), "file")
                                + " could be checked. The server records other checksums for some files on encrypted disks and object-storage disks.");
    }

    /** Many hosts of a cluster have the same statement. */
    private String textOf(IndexedFile file) {
        return texts.get(file.whole(), () -> Quote.decode(stored.bytesOf(file)));
    }

    /** An object whose statement is damaged is listed all the same, so that it hides no other. */
    private Optional<Definition> soundDefinitionOf(ObjectId id) {
        return unlessDamaged(() -> definitionOf(id));
    }

    /** The backup has no statement for a view's inner table, and keeps its rows under the view's name. */
    private void readTable(TableName name) {
        Optional<Definition> definition = soundDefinitionOf(ObjectId.of(name));
        Definition view = definition
                .filter(found -> found.kind() == ObjectKind.MATERIALIZED_VIEW)
                .orElse(null);
        if (view != null) {
            String engine = TableEngine.of(view).name();
            var inner = new TableName(name.database(), InnerTables.nameFor(name.table(), view.uuid()));
            if (!engine.isEmpty() && !layout.statements().containsKey(ObjectId.of(inner))) {
                viewsByInnerTable.put(inner, name);
                tables.put(inner, new TableEntry(inner, engine, null));
            }
        }
        tables.put(name, TableEntry.of(name, definition));
    }

    private Inventory readInventory() {
        Set<ObjectId> ids = layout.statements().keySet();
        List<ObjectId> ofTables = ids.stream().filter(ObjectId::isTable).toList();
        Parallel.forEach(ofTables, Storage.PARALLEL_REQUESTS, Job.unwatched(), id -> table(id.table()));
        Inventory all = Inventory.empty();
        for (String name : layout.databases()) {
            Optional<Definition> database = soundDefinitionOf(ObjectId.ofDatabase(name));
            all.add(DatabaseEntry.empty(
                    name,
                    database.map(Definition::engine).orElse(""),
                    database.map(Definition::uuid).orElse(null)));
        }
        tables.values().forEach(all::add);
        ids.stream().filter(ObjectId::isGlobal).forEach(id -> all.globals().add(id));
        all.access().addAll(access());
        return all;
    }

    /** Each host of a cluster may have saved the same users, under UUIDs of its own. */
    private Map<AccessEntity, String> readAccess() {
        var entities = new LinkedHashMap<AccessEntity, String>();
        var known = new HashSet<ObjectId>();
        for (IndexedFile file : layout.access()) {
            String text = unlessDamaged(() -> textOf(file), damage -> damagedAccess.add(file.name()))
                    .orElse("");
            AccessFile.parse(text).forEach((entity, statements) -> {
                if (known.add(entity.id())) {
                    entities.put(entity, statements);
                }
            });
        }
        return entities;
    }
}
