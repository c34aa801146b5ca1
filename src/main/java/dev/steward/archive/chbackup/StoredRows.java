package dev.steward.archive.chbackup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.files.MalformedFile;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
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
            List<Piece> pieces) {
        static Table of(SavedRows rows) {
            return new Table(
                    rows.table().database(),
                    rows.table().table(),
                    rows.whyNone(),
                    rows.warning(),
                    rows.columns(),
                    rows.hashed(),
                    rows.pieces().stream().map(piece -> Piece.of(piece, "")).toList());
        }
    }

    /**
     * An entry of {@code rows.json}, or the receipt of a piece in an unfinished backup.
     *
     * @param fingerprint in hex; empty or null if there is none
     * @param sha256 only in a receipt
     */
    record Piece(
            String partition,
            String label,
            long rows,
            long bytes,
            String mark,
            @Nullable String fingerprint,
            String key,
            String readAt,
            List<Mutation> pending,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String sha256) {
        static Piece of(SavedRows.Piece piece, String sha256) {
            SavedPartition saved = piece.partition();
            Long fingerprint = saved.fingerprint();
            return new Piece(
                    saved.partition(),
                    saved.label(),
                    saved.rows(),
                    saved.bytes(),
                    saved.partsSignature(),
                    fingerprint == null ? null : HexFormat.of().toHexDigits(fingerprint.longValue()),
                    piece.key(),
                    piece.readAt().toString(),
                    piece.pending().stream()
                            .map(mutation -> new Mutation(mutation.id(), mutation.command(), mutation.rows()))
                            .toList(),
                    sha256);
        }

        SavedRows.Piece toPiece() throws MalformedFile {
            try {
                return new SavedRows.Piece(
                        new SavedPartition(
                                partition,
                                label,
                                rows,
                                bytes,
                                mark,
                                fingerprint == null || fingerprint.isEmpty()
                                        ? null
                                        : Long.valueOf(HexFormat.fromHexDigitsToLong(fingerprint))),
                        pending.stream()
                                .map(mutation ->
                                        new PendingMutation(mutation.id(), mutation.command(), mutation.rows()))
                                .toList(),
                        key,
                        Instant.parse(readAt));
            } catch (IllegalArgumentException | DateTimeException malformed) {
                throw new MalformedFile("is not as Steward wrote it");
            }
        }
    }

    record Mutation(String id, String command, long rows) {}

    static StoredRows of(RowIndex index) {
        return new StoredRows(
                StewardFiles.FORMAT,
                index.timeZone(),
                index.tables().values().stream().map(Table::of).toList());
    }

    RowIndex toIndex() throws MalformedFile {
        var byName = new TreeMap<TableName, SavedRows>();
        for (Table table : tables) {
            var pieces = new ArrayList<SavedRows.Piece>();
            for (Piece piece : table.pieces()) {
                pieces.add(piece.toPiece());
            }
            var name = new TableName(table.database(), table.table());
            byName.put(
                    name,
                    new SavedRows(
                            name,
                            table.columns(),
                            table.hashed(),
                            List.copyOf(pieces),
                            table.whyNone(),
                            table.warning()));
        }
        return new RowIndex(timeZone, byName);
    }
}
