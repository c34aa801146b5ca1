package dev.steward.archive.chbackup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedReplica;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.files.MalformedFile;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code rows.json}. It is separate from {@code steward.json} so that it can be encrypted, because it reveals values of the rows. */
record StoredRows(int format, String timeZone, List<Table> tables) {
    record Table(
            String database,
            String table,
            String whyNone,
            String warning,
            List<String> columns,
            List<String> hashed,
            List<Piece> pieces,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            SavedReplica replica) {
        static Table of(SavedRows rows, @Nullable SavedReplica replica) {
            return new Table(
                    rows.table().database(),
                    rows.table().table(),
                    rows.whyNone(),
                    rows.warning(),
                    rows.columns(),
                    rows.hashed(),
                    rows.pieces().stream().map(piece -> Piece.of(piece, "")).toList(),
                    replica);
        }

        SavedRows toRows() throws MalformedFile {
            var saved = new ArrayList<SavedRows.Piece>();
            for (Piece piece : pieces) {
                saved.add(piece.toPiece());
            }
            return new SavedRows(new TableName(database, table), columns, hashed, List.copyOf(saved), whyNone, warning);
        }
    }

    /**
     * An entry of {@code rows.json}, or the receipt of a piece in an unfinished backup.
     *
     * @param fingerprint in hex; empty or null if there is none
     * @param key the one file of a piece without slices
     * @param sha256 only in a receipt
     */
    record Piece(
            String partition,
            String label,
            long rows,
            long bytes,
            String mark,
            @Nullable String fingerprint,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String key,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<StoredSlice> slices,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String origin,
            String readAt,
            List<PendingMutation> pending,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String sha256) {
        static Piece of(SavedRows.Piece piece, String sha256) {
            SavedPartition saved = piece.partition();
            Long fingerprint = saved.fingerprint();
            boolean whole = piece.files().size() == 1 && piece.files().get(0).proof() == null;
            return new Piece(
                    saved.partition(),
                    saved.label(),
                    saved.rows(),
                    saved.bytes(),
                    saved.partsSignature(),
                    fingerprint == null ? null : HexFormat.of().toHexDigits(fingerprint.longValue()),
                    whole ? piece.files().get(0).key() : "",
                    whole
                            ? List.of()
                            : piece.files().stream().map(StoredSlice::of).toList(),
                    piece.origin(),
                    piece.readAt().toString(),
                    piece.pending(),
                    sha256);
        }

        SavedRows.Piece toPiece() throws MalformedFile {
            try {
                List<Slice> files = slices.isEmpty()
                        ? List.of(new Slice(key, rows, bytes, null))
                        : slices.stream().map(StoredSlice::toSlice).toList();
                if (Slice.rowsIn(files) != rows) {
                    throw new MalformedFile("is not as Steward wrote it");
                }
                Long sum = fingerprint == null || fingerprint.isEmpty()
                        ? null
                        : Long.valueOf(HexFormat.fromHexDigitsToLong(fingerprint));
                var saved = new SavedPartition(partition, label, rows, bytes, mark, sum);
                return new SavedRows.Piece(saved, List.copyOf(pending), files, Instant.parse(readAt), origin);
            } catch (IllegalArgumentException | DateTimeException malformed) {
                throw new MalformedFile("is not as Steward wrote it");
            }
        }
    }

    static StoredRows of(RowIndex index) {
        List<Table> tables = index.tables().values().stream()
                .map(rows -> Table.of(rows, index.replicas().get(rows.table())))
                .toList();
        boolean sliced = tables.stream()
                .flatMap(table -> table.pieces().stream())
                .anyMatch(piece -> !piece.slices().isEmpty());
        return new StoredRows(sliced ? StewardFiles.WITH_SLICES : StewardFiles.FORMAT, index.timeZone(), tables);
    }

    RowIndex toIndex() throws MalformedFile {
        var byName = new TreeMap<TableName, SavedRows>();
        var replicas = new TreeMap<TableName, SavedReplica>();
        for (Table table : tables) {
            SavedRows rows = table.toRows();
            byName.put(rows.table(), rows);
            Optional.ofNullable(table.replica()).ifPresent(replica -> replicas.put(rows.table(), replica));
        }
        return new RowIndex(timeZone, byName, replicas);
    }
}
