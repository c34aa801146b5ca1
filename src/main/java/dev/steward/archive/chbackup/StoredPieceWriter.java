package dev.steward.archive.chbackup;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.PieceWriter;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.StoredJson;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the pieces of a backup. Each piece leaves a receipt, by which a resumed backup can reuse it. */
final class StoredPieceWriter implements PieceWriter {
    private final BackupStore store;
    private final boolean incremental;
    private final BackupFiles files;
    private final BackupPaths paths;
    private final Map<String, Manifest.StoredObject> written;
    private volatile boolean hasFinishedPiece;

    /** The keys that the backup's folder held when this run began. */
    private volatile Set<String> present = Set.of();

    private volatile @Nullable StoredSliceWriter slices;

    /** Each finished piece is added to {@code written}. */
    StoredPieceWriter(
            BackupStore store, BackupFiles files, boolean incremental, Map<String, Manifest.StoredObject> written) {
        this.store = store;
        this.incremental = incremental;
        this.files = files.forRows();
        this.paths = files.paths();
        this.written = written;
    }

    @Override
    public void begin(Record request) {
        writeJson(paths.request(), request);
        present = Set.copyOf(store.storage().keys(paths.backup()));
    }

    @Override
    public Optional<SavedRows.Piece> reuse(String identity) {
        String receipt = paths.receipt(identity);
        if (!present.contains(receipt)) {
            return Optional.empty();
        }
        try {
            return files.readOwn(
                            receipt, Encrypted.of(files.cipher() != null), StoredRows.Piece.class, this::keepIfPresent)
                    .flatMap(kept -> kept);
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
        Manifest.StoredObject stored = Manifest.StoredObject.writeRows(store.storage(), key, content, spooled);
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
        store.storage().write(paths.receipt(identity), Content.of(""));
    }

    @Override
    public SliceWriter slices(Optional<Backup> base) {
        var opened = new StoredSliceWriter(store, files, incremental, present, base.map(ChBackup.class::cast));
        slices = opened;
        return opened;
    }

    @Override
    public boolean hasAny() {
        return hasFinishedPiece
                || present.stream().anyMatch(key -> paths.isPiece(key) || paths.isSliceReceipt(key))
                || sliceWriter().filter(StoredSliceWriter::hasReceipts).isPresent();
    }

    /** Makes these the only rows that the manifest lists. */
    void keepOnly(List<Slice> kept) {
        Set<String> used = kept.stream().map(Slice::key).collect(toSet());
        written.keySet().removeIf(key -> paths.isPiece(paths.absolute(key)) && !used.contains(key));
        sliceWriter()
                .ifPresent(writer ->
                        used.forEach(key -> writer.recordOf(key).ifPresent(slice -> written.put(key, slice))));
    }

    long reusedBytes() {
        return sliceWriter().stream()
                .flatMap(writer -> writer.ofBase().stream())
                .map(written::get)
                .filter(Objects::nonNull)
                .mapToLong(Manifest.StoredObject::size)
                .sum();
    }

    /** The shared slices that this run wrote and did not keep. No manifest has ever listed them, so no other backup can use them. */
    Stream<String> outdatedSlices() {
        return sliceWriter().stream().flatMap(StoredSliceWriter::added).filter(key -> !written.containsKey(key));
    }

    private Optional<SavedRows.Piece> keepIfPresent(StoredRows.Piece receipt) throws MalformedFile {
        return Optional.of(receipt.toPiece())
                .filter(piece ->
                        present.contains(paths.absolute(piece.files().get(0).key())))
                .map(piece -> keep(piece, receipt.sha256()));
    }

    private Optional<StoredSliceWriter> sliceWriter() {
        return Optional.ofNullable(slices);
    }

    private SavedRows.Piece keep(SavedRows.Piece piece, String sha256) {
        written.put(
                piece.files().get(0).key(),
                new Manifest.StoredObject(piece.partition().bytes(), sha256));
        hasFinishedPiece = true;
        return piece;
    }

    private void writeJson(String key, Record value) {
        ObjectNode json =
                StoredJson.treeOf(value).put("format", incremental ? StewardFiles.WITH_SLICES : StewardFiles.FORMAT);
        store.storage().write(key, files.encrypting(Content.of(JsonWriter.compact(json))));
    }
}
