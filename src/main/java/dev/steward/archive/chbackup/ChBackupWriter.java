package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.BackupStore;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.NewBackup;
import dev.steward.archive.PieceWriter;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedStates;
import dev.steward.archive.crypto.Cipher;
import dev.steward.archive.files.StoredJson;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes one backup in ch-backup's format. The light catalogue is written last, and only it makes the backup complete. */
final class ChBackupWriter implements BackupWriter {

    private final BackupStore store;
    private final Storage storage;
    private final BackupFiles files;
    private final BackupInfo info;
    private final BackupPaths paths;
    private final StoredPieceWriter pieces;
    private final Inventory inventory = Inventory.empty();
    private final Map<String, String> databaseStatements = new TreeMap<>();
    private final WriteQueue queue;
    private final SortedMap<String, Manifest.StoredObject> written = new ConcurrentSkipListMap<>();

    /** What the storage held just before a backup with rows was finished. */
    private List<String> listed = List.of();

    private boolean deleted;
    private int format;

    ChBackupWriter(BackupStore store, NewBackup backup) {
        storage = store.storage();
        files = BackupFiles.of(store, backup.name());
        paths = files.paths();
        pieces = new StoredPieceWriter(store, files, backup.incremental(), written);
        queue = new WriteQueue(storage, files, written);
        this.store = store;
        format = backup.shards() > 0
                ? StewardFiles.OF_CLUSTER
                : backup.incremental() ? StewardFiles.WITH_SLICES : StewardFiles.FORMAT;
        // In the tar layout, a database named "databases" would overwrite the list of databases.
        String layout = backup.databases().contains(BackupPaths.CLASHING_DATABASE)
                ? BackupPaths.LEGACY_LAYOUT
                : BackupPaths.TAR_LAYOUT;
        BackupKey key = store.key();
        var traits = new BackupInfo.Traits(
                backup.schemaOnly(),
                key != null,
                layout,
                backup.selectionId(),
                key == null ? "" : key.id(),
                false,
                backup.covers(),
                false,
                backup.incremental(),
                0,
                backup.shards());
        info = new BackupInfo(
                backup.name(),
                ChBackupFormat.NAME,
                BackupInfo.State.WRITING,
                backup.startedAt(),
                null,
                backup.origin(),
                traits,
                0,
                "");
    }

    @Override
    public void start() {
        storage.write(paths.fullCatalogue(), files.encrypting(Catalogue.light(info, storage.rootName())));
        writeSummary(info);
    }

    @Override
    public void add(DatabaseEntry database, Definition definition, Map<String, Definition> tables, Job job) {
        var statements = new TreeMap<String, String>();
        tables.forEach((name, table) -> statements.put(name, table.stored()));
        queue(statements, paths.tablesTar(database.name()), table -> paths.legacyTable(database.name(), table), job);
        if (!database.name().equals("default")) {
            databaseStatements.put(database.name(), definition.stored());
        }
        inventory.add(database);
    }

    @Override
    public void add(ObjectId global, Definition definition, Job job) {
        queue.add(paths.global(global), definition.stored(), job);
        inventory.globals().add(global);
    }

    @Override
    public void add(SavedStates states) {
        queue.writeNow(paths.states(), StoredStates.contentOf(states), Job.unwatched());
    }

    @Override
    public void add(Map<AccessEntity, String> accounts, Job job) {
        queue.add(paths.accounts(), StoredJson.compact(StoredAccounts.of(accounts)), job);
    }

    @Override
    public PieceWriter pieces() {
        return pieces;
    }

    @Override
    public void add(RowIndex rows, Job job) {
        pieces.keepOnly(rows.files());
        StoredRows stored = StoredRows.of(rows);
        format = Math.max(format, stored.format());
        queue.add(paths.rowIndex(), StoredJson.compact(stored), job);
    }

    @Override
    public boolean isFull() {
        return queue.isFull();
    }

    @Override
    public void flush(Job job) {
        queue.flush(job);
    }

    @Override
    public void finish(Instant time, Coverage coverage, Job job) {
        queue(databaseStatements, paths.databasesTar(), paths::legacyDatabase, job);
        flush(job);
        if (!info.traits().schemaOnly()) {
            requireStillThere();
        }
        job.throwIfCancelled();
        List<String> skipped = coverage.skipped();
        BackupInfo.State state = skipped.isEmpty() ? BackupInfo.State.COMPLETE : BackupInfo.State.FAILED;
        String why = skipped.isEmpty() ? "" : "Skipped: " + Amounts.some(skipped);
        queue.writeNow(
                paths.fullCatalogue(),
                Catalogue.full(info.in(state, time, 0, why), storage.rootName(), inventory),
                Job.unwatched());
        Cipher cipher = files.cipher();
        Manifest manifest = Manifest.of(format, written, cipher == null ? 0 : cipher.chunkSize(), coverage);
        storage.write(paths.manifest(), Content.of(JsonWriter.indented(StoredJson.treeOf(manifest)) + "\n"));
        List<BackupInfo> shards = ShardFolders.listedBy(manifest, store, info.name());
        long reused = pieces.reusedBytes()
                + shards.stream().mapToLong(BackupInfo::reusedBytes).sum();
        long size = manifest.totalSize()
                + shards.stream().mapToLong(BackupInfo::bytes).sum();
        writeSummary(info.holding(coverage, reused).in(state, time, size, why));
    }

    @Override
    public void sweep() {
        Set<String> needed = lowerCase(written.keySet().stream().map(paths::absolute));
        Stream<String> leftOver = listed.stream()
                .filter(key -> paths.isTemporary(key) || (paths.isContent(key) && !needed.contains(lowerCase(key))));
        Storage.deleteEach(storage, Stream.concat(pieces.outdatedSlices(), leftOver));
    }

    @Override
    public boolean wasDeleted() {
        return deleted;
    }

    @Override
    public void suspend(Instant time, String why) {
        try {
            writeSummary(info.in(BackupInfo.State.FAILED, time, 0, why));
        } catch (Failure full) {
            // The failure that led here is the one to report.
        }
    }

    @Override
    public boolean discard() {
        try {
            storage.delete(paths.lightCatalogue());
            storage.deleteAll(info.name());
            if (info.traits().incremental()) {
                new SharedSlices(store).deleteUnused();
            }
            return true;
        } catch (Failure failure) {
            return false;
        }
    }

    private void queue(Map<String, String> statements, String tarKey, UnaryOperator<String> legacyKey, Job job) {
        if (info.traits().layout().equals(BackupPaths.LEGACY_LAYOUT)) {
            statements.forEach((name, statement) -> queue.add(legacyKey.apply(name), statement, job));
        } else if (!statements.isEmpty()) {
            Content tar = out -> StatementTar.write(statements, requireNonNull(info.startedAt()), out);
            queue.add(tarKey, StatementTar.sizeOf(statements), tar, job);
        }
    }

    /** Pieces are not read back, and a backup can be deleted or pruned while it is being written. */
    private void requireStillThere() {
        String ofShards = ShardFolders.prefixIn(info.name());
        listed = storage.keys(info.name()).stream()
                .filter(key -> !key.startsWith(ofShards))
                .toList();
        boolean incremental = info.traits().incremental() && info.traits().shards() == 0;
        Set<String> present = lowerCase(Stream.concat(
                listed.stream(), incremental ? storage.keys(SharedSlices.FOLDER).stream() : Stream.empty()));
        deleted = !listed.contains(paths.request()) || (incremental && !listed.contains(paths.reservation()));
        if (deleted || !present.containsAll(lowerCase(written.keySet().stream().map(paths::absolute)))) {
            throw new Failure(
                    "Files of backup " + info.name() + " were deleted while it was being written.",
                    "Find out what deletes them, and back up again.");
        }
    }

    private static Set<String> lowerCase(Stream<String> paths) {
        return paths.map(ChBackupWriter::lowerCase).collect(toSet());
    }

    /** A disk that ignores case lists the pieces of the tables T and t in one folder. */
    private static String lowerCase(String key) {
        return key.toLowerCase(Locale.ROOT);
    }

    private void writeSummary(BackupInfo state) {
        storage.write(paths.lightCatalogue(), Catalogue.light(state, storage.rootName()));
    }
}
