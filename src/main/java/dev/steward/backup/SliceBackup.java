package dev.steward.backup;

import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Parallel;
import dev.steward.journal.Note;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.SliceScan;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides which partitions of a backup are saved as slices, and holds what their reads share. It is safe to share between threads. */
final class SliceBackup {
    private final SliceWriter writer;
    private final boolean incremental;
    private final SliceSizes sizes;
    private final Session session;
    private final boolean seesMutations;
    private final Semaphore free = new Semaphore(RowBackup.AT_ONCE);
    private final Map<TableName, String> rejections = new ConcurrentSkipListMap<>();

    SliceBackup(SliceWriter writer, boolean incremental, SliceSizes sizes, boolean seesMutations, Session session) {
        this.writer = writer;
        this.incremental = incremental;
        this.sizes = sizes;
        this.session = session;
        this.seesMutations = seesMutations && LosslessSettings.canReadUnmutated(session);
    }

    boolean takes(Partition partition) {
        return incremental || partition.bytes() >= sizes.fullBackupFrom();
    }

    /** The pieces of those partitions that have the same data parts as in an earlier backup, and no unfinished mutation. */
    Map<TablePartition, SavedRows.Piece> unchangedAmong(Map<TablePartition, Partition> partitions, Instant now) {
        List<Map.Entry<TablePartition, Partition>> sliced = partitions.entrySet().stream()
                .filter(listed -> seesMutations && takes(listed.getValue()))
                .toList();
        List<TableName> tables = sliced.stream()
                .map(listed -> listed.getKey().table().holderName())
                .toList();
        Set<TableName> quiet = ServerFailure.unlessRejected(
                        () -> ManyTables.finishedMutations(tables, session).keySet())
                .orElse(Set.of());
        var pieces = new ConcurrentHashMap<TablePartition, SavedRows.Piece>();
        Parallel.forEach(sliced, RowBackup.AT_ONCE, session.job(), listed -> {
            TableReader reader = listed.getKey().table();
            withoutMutations(reader, listed.getValue())
                    .filter(any -> quiet.contains(reader.holderName()))
                    .flatMap(read -> read.unchanged(now))
                    .ifPresent(piece -> pieces.put(listed.getKey(), piece));
        });
        return pieces;
    }

    /** For a caller that makes sure that the table has no unfinished mutation. Empty if it cannot be sliced. */
    Optional<SlicedPartition> withoutMutations(TableReader reader, Partition partition) {
        boolean partsTellAll = seesMutations && reader.showsOnlyItsParts();
        return reader.sliceScan().map(scan -> new SlicedPartition(this, reader, scan, partition, partsTellAll));
    }

    /** Records the slices of a proven piece that are new, so that a resumed backup knows them. */
    void remember(TableName table, SavedRows.Piece piece) {
        String partition = piece.partition().partition();
        piece.files().stream()
                .filter(slice -> !writer.known(table, partition).contains(slice))
                .forEach(slice -> writer.remember(table, partition, slice));
    }

    /** Empty if the partition has to be read as one piece. That is so while a mutation is pending, because its rows must be marked. */
    Optional<SavedRows.Piece> read(TableReader reader, Partition partition, Instant now) {
        Optional<SliceScan> scan = takes(partition) ? reader.sliceScan() : Optional.empty();
        if (scan.isEmpty()) {
            return Optional.empty();
        }
        Predicate<List<Mutation>> harmless = all -> all.stream().noneMatch(Mutation::hidesValues)
                && reader.pendingIn(partition, all).isEmpty();
        List<Mutation> before = reader.unfinishedMutations();
        if (!harmless.test(before)) {
            return Optional.empty();
        }
        session.job().describe("Backing up " + reader.name());
        try {
            boolean partsTellAll = seesMutations && before.isEmpty() && reader.showsOnlyItsParts();
            var sliced = new SlicedPartition(this, reader, scan.orElseThrow(), partition, partsTellAll);
            SavedRows.Piece piece = sliced.unchanged(now).orElseGet(() -> new SlicedRead(sliced).read(now));
            List<Mutation> after = reader.unfinishedMutations();
            return Optional.of(piece).filter(any -> after.equals(before) || harmless.test(after));
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            rejections.putIfAbsent(reader.name(), failure.problem());
            return Optional.empty();
        }
    }

    List<Note> warnings() {
        return rejections.entrySet().stream()
                .map(table -> Note.warning("Steward read whole partitions of " + table.getKey()
                        + ", because the server rejected a query for their slices. " + table.getValue()))
                .toList();
    }

    SliceWriter writer() {
        return writer;
    }

    SliceSizes sizes() {
        return sizes;
    }

    /** However many partitions are read side by side, only a few slices are under way. */
    <T, R> List<R> inParallel(List<T> slices, Function<T, R> work) {
        return Parallel.map(slices, RowBackup.AT_ONCE, session.job(), slice -> {
            while (!free.tryAcquire()) {
                session.job().pause();
            }
            try {
                return work.apply(slice);
            } finally {
                free.release();
            }
        });
    }

    Slice write(TableReader reader, Partition partition, Sql condition, boolean provable) {
        Sql filter = partition.filter(condition);
        return write(reader, partition, provable, out -> reader.copy(filter, List.of(), out, session.job()));
    }

    Slice write(TableReader reader, Partition partition, boolean provable, SliceWriter.Source rows) {
        return PartitionReads.spoolingIfBroken(
                spooled -> writer.write(reader.name(), partition.id(), provable, spooled, rows));
    }
}
