package dev.steward.archive.chbackup;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.PieceWriter;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.archive.files.StoredJson;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Writes the pieces of a backup. Each piece leaves a receipt, by which a resumed backup can reuse it. */
final class StoredPieceWriter implements PieceWriter {
    private final BackupStore store;
    private final boolean incremental;
    private final Storage storage;
    private final BackupFiles files;
    private final BackupPaths paths;
    private final Map<String, Manifest.StoredObject> written;
    private final AtomicInteger finished = new AtomicInteger();

    /** The keys that the backup's folder held when this run began. */
    private volatile Set<String> present = Set.of();

    private volatile @Nullable StoredSliceWriter slices;

    /** Each finished piece is added to {@code written}. */
    StoredPieceWriter(
            BackupStore store, BackupFiles files, boolean incremental, Map<String, Manifest.StoredObject> written) {
        this.store = store;
        this.incremental = incremental;
        this.storage = store.storage();
        this.files = files.forRows();
        this.paths = files.paths();
        this.written = written;
    }

    @Override
    public void begin(Record request) {
        writeJson(paths.request(), request);
        present = Set.copyOf(storage.keys(paths.backup()));
    }

    @Override
    public Optional<SavedRows.Piece> reuse(String identity) {
        String receipt = paths.receipt(identity);
        if (!present.contains(receipt)) {
            return Optional.empty();
        }
        try {
            return files.read(
                            receipt,
                            ContentType.JSON,
                            BackupFiles.Encrypted.of(files.cipher() != null),
                            (plain, encrypted) -> {
                                StoredRows.Piece stored =
                                        StewardFiles.read(paths.backup(), plain, StoredRows.Piece.class);
                                return Map.entry(stored.toPiece(), stored.sha256());
                            })
                    .filter(earlier -> present.contains(
                            paths.absolute(earlier.getKey().files().get(0).key())))
                    .map(earlier -> keep(earlier.getKey(), earlier.getValue()));
        } catch (DamagedBackup | StewardFiles.NewerFormat unusable) {
            // The partition is then read from the server again.
            return Optional.empty();
        }
    }

    @Override
    public SavedRows.Piece write(
            TableName table,
            String partition,
            String identity,
            List<PendingMutation> pending,
            Instant now,
            boolean spooled,
            Source source) {
        String key = paths.piece(table, partition, identity.substring(0, 8));
        var sent = new ArrayList<SavedPartition>();
        Content content = files.encrypting(out -> sent.add(source.writeTo(out)));
        Manifest.StoredObject stored = Manifest.StoredObject.writeRows(storage, key, content, spooled);
        SavedPartition read = sent.get(0);
        var piece = new SavedRows.Piece(
                new SavedPartition(
                        partition, read.label(), read.rows(), stored.size(), read.partsSignature(), read.fingerprint()),
                pending,
                List.of(new Slice(paths.relative(key), read.rows(), stored.size(), null)),
                now,
                "");
        writeJson(paths.receipt(identity), StoredRows.Piece.of(piece, stored.sha256()));
        return keep(piece, stored.sha256());
    }

    /** The receipt is emptied, because a storage may forbid deleting. */
    @Override
    public void withdraw(String identity) {
        storage.write(paths.receipt(identity), Content.of(""));
    }

    @Override
    public SliceWriter slices(Optional<Backup> base) {
        var opened = new StoredSliceWriter(store, files, incremental, present, base.map(ChBackup.class::cast));
        slices = opened;
        return opened;
    }

    @Override
    public boolean hasAny() {
        return finished.get() > 0
                || present.stream().anyMatch(key -> paths.isPiece(key) || paths.isSliceReceipt(key))
                || sliceWriter().filter(StoredSliceWriter::hasReceipts).isPresent();
    }

    Optional<StoredSliceWriter> sliceWriter() {
        return Optional.ofNullable(slices);
    }

    private SavedRows.Piece keep(SavedRows.Piece piece, String sha256) {
        written.put(
                piece.files().get(0).key(),
                new Manifest.StoredObject(piece.partition().bytes(), sha256));
        finished.incrementAndGet();
        return piece;
    }

    private void writeJson(String key, Record value) {
        storage.write(
                key,
                files.encrypting(Content.of(JsonWriter.compact(StoredJson.treeOf(value)
                        .put("format", incremental ? StewardFiles.WITH_SLICES : StewardFiles.FORMAT)))));
    }
}
