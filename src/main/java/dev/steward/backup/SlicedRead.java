package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SliceColumn;
import dev.steward.rows.SliceScan;
import dev.steward.rows.ValueRange;
import dev.steward.schema.LiveObject;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Saves one partition as slices that together show it at one moment. It reads only the rows that no known slice is proven to hold.
 *
 * <p>Each slice takes a query of its own, so writers may change the partition in between. In that case the slices are compared
 * with the partition again. The rows that keep changing are read last, by one query. If the other slices are equal to the
 * partition both before and after that query, the piece shows the moment of that query. If they keep changing too, the query
 * takes the whole partition, so the read always ends.
 */
final class SlicedRead {
    private static final int MOST_PASSES = 3;

    private final SlicedPartition partition;
    private final SliceBackup backup;
    private final TableReader reader;
    private final SliceScan scan;
    private final Partition listed;
    private final SliceCuts cuts;
    private final Session session;
    private final LiveObject table;
    private final String basis;
    private SliceColumn column;

    /** The slices that were equal to the partition when they were last compared, in the order of their ranges. */
    private List<Slice> proven;

    /** How many rows the partition had outside those slices. */
    private long openRows;

    /** The partition just before that comparison. Empty if its parts are not known. */
    private Optional<Partition> parts = Optional.empty();

    private List<Mutation> mutations = List.of();

    /** Whether something other than an insert or a merge has cut the last pass short. */
    private volatile boolean interrupted;

    SlicedRead(SlicedPartition partition) {
        this.partition = partition;
        backup = partition.backup();
        reader = partition.reader();
        scan = partition.scan();
        listed = partition.listed();
        session = scan.session();
        table = reader.holder();
        basis = scan.basis();
        cuts = partition.cuts();
        SlicedPartition.Known known = partition.known();
        column = known.column();
        proven = sorted(known.slices().stream());
    }

    SavedRows.Piece read(Instant now) {
        Job job = session.job();
        compare();
        List<Slice> joined = openRows > 0 ? cuts.worthJoining(proven) : List.of();
        proven = proven.stream().filter(slice -> !joined.contains(slice)).toList();
        openRows += Slice.rowsIn(joined);
        job.reduceTotal(Slice.rowsIn(proven));
        for (int pass = 1; openRows > 0; pass++) {
            long before = openRows;
            if (readOpenRanges() && partsAreUnchanged()) {
                break;
            }
            compare();
            job.reduceTotal(-openRows);
            boolean worthAnotherPass = pass < MOST_PASSES
                    && openRows > cuts.rowsPerSlice(column)
                    && (interrupted || openRows < before / 2);
            if (openRows > 0 && !worthAnotherPass) {
                return withChangingRows(now);
            }
        }
        return ofProvenSlices(now);
    }

    /** Drops the slices that differ from the partition, and counts the rows outside the others. */
    private void compare() {
        Optional<Partition> earlier = parts;
        mutations = reader.unfinishedMutations();
        parts = partsNow();
        if (proven.isEmpty()) {
            openRows = countRows(session);
            return;
        }
        List<ValueRange> ranges = rangesOf(proven);
        List<ValueRange> gaps = column.outside(ranges);
        Function<List<ValueRange>, Map<ValueRange, SliceScan.Tally>> scanning = suspects -> scan.tallies(
                listed, column, Stream.concat(suspects.stream(), gaps.stream()).toList(), false);
        // After mere inserts, only a slice with rows in a new part can differ.
        Map<ValueRange, SliceScan.Tally> live = earlier.filter(this::hasOnlyHadInserts)
                .map(then -> Map.entry(then, scanning.apply(scan.withNewParts(then, column, ranges))))
                .filter(scanned -> hasOnlyHadInserts(scanned.getKey()))
                .map(Map.Entry::getValue)
                .orElseGet(() -> scanning.apply(ranges));
        proven = proven.stream()
                .filter(slice -> !live.containsKey(slice.range()) || slice.holds(live.get(slice.range())))
                .toList();
        Set<ValueRange> equal = Set.copyOf(rangesOf(proven));
        openRows = live.entrySet().stream()
                .filter(range -> !equal.contains(range.getKey()))
                .mapToLong(range -> range.getValue().rows())
                .sum();
    }

    /** Returns whether all the open rows are now in proven slices. */
    private boolean readOpenRanges() {
        if (proven.isEmpty()) {
            column = cuts.chooseColumn();
        }
        interrupted = false;
        List<ValueRange> open = cuts.cut(column, column.outside(rangesOf(proven)));
        Map<ValueRange, SliceScan.Tally> live = scan.tallies(listed, column, open, true);
        List<ValueRange> withRows = open.stream()
                .filter(range -> requireNonNull(live.get(range)).rows() > 0)
                .toList();
        Function<ValueRange, Optional<Slice>> reading =
                range -> interrupted ? Optional.empty() : readSlice(range, requireNonNull(live.get(range)));
        List<Slice> added = backup.inParallel(withRows, reading).stream()
                .flatMap(Optional::stream)
                .toList();
        proven = sorted(Stream.concat(proven.stream(), added.stream()));
        return !interrupted && Slice.rowsIn(added) == openRows;
    }

    /** The tally was taken by an earlier query. The slice gets it as its proof only if both queries are known to have seen the same rows. */
    private Optional<Slice> readSlice(ValueRange range, SliceScan.Tally tally) {
        Slice slice = backup.write(reader, listed, column.isIn(List.of(range)), true)
                .provenBy(new Slice.Proof(basis, column.name(), range, tally.hash(), tally.checksum()));
        Optional<Partition> now = partsNow();
        // A second mutation could put the old values back, and no later fingerprint would show that the slice has other
        // values.
        if (!reader.unfinishedMutations().equals(mutations)
                || parts.filter(then -> now.filter(then::hasOnlyGainedBy).isEmpty())
                        .isPresent()) {
            interrupted = true;
            return Optional.empty();
        }
        boolean countProvesIt =
                partition.partsTellAll() && parts.isPresent() && (now.equals(parts) || keepsInsertedRows());
        if (slice.rows() != tally.rows()
                || !(countProvesIt
                        || slice.holds(requireNonNull(scan.tallies(listed, column, List.of(range), false)
                                .get(range))))) {
            return Optional.empty();
        }
        backup.writer().remember(reader.name(), listed.id(), slice);
        return Optional.of(slice);
    }

    private SavedRows.Piece withChangingRows(Instant now) {
        for (int pass = 1; ; pass++) {
            List<Slice> steady = pass < MOST_PASSES ? proven : List.of();
            Sql rest = column.isIn(column.outside(rangesOf(steady)));
            Slice changing = backup.inParallel(List.of(rest), rows -> backup.write(reader, listed, rows, false))
                    .get(0);
            if (!steady.isEmpty()) {
                compare();
            }
            if (steady.isEmpty() || proven.equals(steady)) {
                List<Slice> all = changing.rows() > 0
                        ? Stream.concat(steady.stream(), Stream.of(changing)).toList()
                        : steady;
                return SlicedPartition.pieceOf(all, listed, null, "", now);
            }
            session.job().reduceTotal(-openRows);
        }
    }

    private SavedRows.Piece ofProvenSlices(Instant now) {
        boolean merging = Rows.areThinnedByMerges(table.definition());
        long sum = proven.stream()
                .mapToLong(slice -> requireNonNull(slice.proof()).checksum())
                .sum();
        Optional<Long> checksum = merging
                ? reader.checksumOf(listed).map(RowChecksum::fingerprint)
                : Optional.of(sum).filter(any -> reader.hasChecksum());
        Optional<Partition> steady = parts.filter(then -> parts.equals(partsNow()));
        steady.ifPresent(same -> reader.noteRowsOf(same, Slice.rowsIn(proven)));
        Long fingerprint =
                checksum.filter(any -> !merging || steady.isPresent()).orElse(null);
        String origin = steady.filter(same -> partition.partsTellAll() && hasNoMutations() && sawAllOf(same))
                .map(partition::originOf)
                .orElse("");
        return SlicedPartition.pieceOf(proven, steady.orElse(listed), fingerprint, origin, now);
    }

    private boolean partsAreUnchanged() {
        return partition.partsTellAll() && parts.isPresent() && parts.equals(partsNow()) && hasNoMutations();
    }

    /** A query shows some mutations at once, before they have changed any part. */
    private boolean hasNoMutations() {
        return mutations.isEmpty() && reader.unfinishedMutations().isEmpty();
    }

    /** A row policy may have been created since the table was looked at. */
    private boolean sawAllOf(Partition steady) {
        return steady.rows()
                == (steady.masked()
                        ? countRows(session.preferring(Map.of("apply_deleted_mask", "0")))
                        : Slice.rowsIn(proven));
    }

    private long countRows(Session counting) {
        return counting.number(
                Sql.of("SELECT toInt64(count()) AS steward_rows FROM ??", table.name(), listed.filter()));
    }

    private boolean hasOnlyHadInserts(Partition then) {
        return partition.partsTellAll()
                && keepsInsertedRows()
                && partsNow().filter(then::hasOnlyGainedBy).isPresent()
                && hasNoMutations();
    }

    private boolean keepsInsertedRows() {
        return !Rows.areMerged(table.definition()) && !Ttls.anyIn(table.definition());
    }

    private Optional<Partition> partsNow() {
        return listed.now(table.name(), session);
    }

    private List<Slice> sorted(Stream<Slice> slices) {
        return slices.sorted(Comparator.comparing(Slice::range, column.rangeOrder()))
                .toList();
    }

    private static List<ValueRange> rangesOf(List<Slice> slices) {
        return slices.stream().map(Slice::range).toList();
    }
}
