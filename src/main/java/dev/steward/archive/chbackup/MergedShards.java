package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.archive.PieceReader;
import dev.steward.archive.SavedCluster;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.TableData;
import dev.steward.job.Job;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Presents the rows that the shards of a cluster have saved of a table as those of one table. A slice's key begins with its shard's number. */
record MergedShards(Backup whole, SavedCluster cluster) implements PieceReader {
    TableData dataOf(TableName table) {
        List<Integer> holding = holding(table);
        var saved = new TreeMap<Integer, SavedRows>();
        holding.forEach(shard -> whole.ofShard(shard)
                .savedRowsOf(table)
                .filter(SavedRows::areSaved)
                .ifPresent(rows -> saved.put(shard, rows)));
        if (saved.isEmpty()) {
            return holding.isEmpty()
                    ? TableData.NoRows.NOT_A_TABLE
                    : whole.ofShard(holding.get(0)).dataOf(table);
        }
        Definition storage = storageOf(table, whole);
        if (saved.keySet().stream()
                        .map(shard -> storageOf(table, whole.ofShard(shard)))
                        .anyMatch(own -> !Rows.fitTogether(own, storage))
                || (InnerTables.isInner(table.table())
                        && holding.size() < cluster.saved().size())) {
            return TableData.NoRows.unsaved(
                    "The table differs between the shards, so their rows do not fit into one table. Restore each shard by itself.");
        }
        if (mayOverlap(table, saved)) {
            return TableData.NoRows.unsaved(
                    "Several shards have the same Keeper path for the table, and have saved different rows. Steward cannot tell whether they are replicas of each other or have separate Keepers, so merging could double or lose rows. Restore each shard by itself. If they are replicas, one shard is enough.");
        }
        boolean isOnAllShards = holding.size() == 1
                && cluster.saved().size() > 1
                && cluster.saved().stream()
                        .allMatch(shard -> whole.ofShard(shard).table(table).isPresent());
        List<Integer> lacking = Stream.concat(
                        isOnAllShards ? Stream.empty() : cluster.missing().stream(),
                        holding.stream().filter(shard -> !saved.containsKey(shard)))
                .sorted()
                .toList();
        SavedRows merged = merged(table, storage, saved);
        return new TableData.NativePieces(
                lacking.isEmpty()
                        ? merged
                        : merged.warnedOf("Of " + table + ", " + SavedRows.LACKS_SHARD + Amounts.some(lacking) + "."),
                this,
                isOnAllShards ? 1 : cluster.weights().size());
    }

    @Override
    public void copy(Slice slice, OutputStream out, Job job) {
        readerOf(slice).copy(inShard(slice), out, job);
    }

    @Override
    public InputStream peek(Slice slice) {
        return readerOf(slice).peek(inShard(slice));
    }

    /** Of the shards that have the same rows, only the first counts. */
    private List<Integer> holding(TableName table) {
        var holding = new ArrayList<Integer>();
        for (int shard : cluster.saved()) {
            Backup own = whole.ofShard(shard);
            if (own.table(table).isPresent()
                    && holding.stream().noneMatch(earlier -> own.shares(table, whole.ofShard(earlier)))) {
                holding.add(shard);
            }
        }
        return holding;
    }

    private boolean mayOverlap(TableName table, SortedMap<Integer, SavedRows> saved) {
        return saved.keySet().stream()
                .anyMatch(shard -> saved.headMap(shard).keySet().stream()
                        .anyMatch(earlier -> whole.ofShard(shard).mayShare(table, whole.ofShard(earlier))));
    }

    private static SavedRows merged(TableName table, Definition storage, SortedMap<Integer, SavedRows> saved) {
        SavedRows first = requireNonNull(saved.get(saved.firstKey()));
        // The fingerprint of a merging table is that of its winning rows, and two shards may have the same key.
        boolean summable = !Rows.areMerged(storage)
                && saved.values().stream().allMatch(rows -> rows.hashed().equals(first.hashed()));
        var byPartition = new TreeMap<String, List<SavedRows.Piece>>();
        saved.forEach((shard, rows) -> rows.pieces()
                .forEach(piece -> byPartition
                        .computeIfAbsent(piece.partition().partition(), absent -> new ArrayList<>())
                        .add(ofShard(shard, piece))));
        return new SavedRows(
                table,
                first.columns(),
                summable ? first.hashed() : List.of(),
                byPartition.values().stream()
                        .map(pieces -> merged(pieces, summable))
                        .toList(),
                "",
                saved.values().stream()
                        .map(SavedRows::warning)
                        .filter(warning -> !warning.isEmpty())
                        .distinct()
                        .collect(joining(" ")));
    }

    private static SavedRows.Piece merged(List<SavedRows.Piece> pieces, boolean summable) {
        List<SavedPartition> all =
                pieces.stream().map(SavedRows.Piece::partition).toList();
        SavedPartition first = all.get(0);
        SavedPartition whole = SavedPartition.uncounted(first.partition(), first.label(), SavedPartition.bytesIn(all))
                .summing(all);
        return new SavedRows.Piece(
                summable ? whole : whole.counted(whole.rows(), null),
                pieces.stream().flatMap(piece -> piece.pending().stream()).toList(),
                pieces.stream().flatMap(piece -> piece.files().stream()).toList(),
                pieces.get(0).readAt(),
                "");
    }

    /** Two shards may give different mutations the same ID, so the rows' marks cannot say which one they wait for. */
    private static SavedRows.Piece ofShard(int shard, SavedRows.Piece piece) {
        return new SavedRows.Piece(
                piece.partition(),
                piece.pending().stream()
                        .map(mutation -> new PendingMutation(
                                shard + "/" + mutation.id(), mutation.command(), PendingMutation.UNKNOWN_ROWS))
                        .toList(),
                piece.files().stream()
                        .map(slice -> new Slice(shard + ":" + slice.key(), slice.rows(), slice.bytes(), null))
                        .toList(),
                piece.readAt(),
                "");
    }

    private static Definition storageOf(TableName table, Backup backup) {
        return backup.storageOf(backup.table(table).orElseThrow());
    }

    private PieceReader readerOf(Slice slice) {
        int shard = Integer.parseInt(StringUtils.substringBefore(slice.key(), ":"));
        return ((ChBackup) whole.ofShard(shard)).pieces();
    }

    private static Slice inShard(Slice slice) {
        return new Slice(slice.key().substring(slice.key().indexOf(':') + 1), slice.rows(), slice.bytes(), null);
    }
}
