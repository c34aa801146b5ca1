package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.SliceColumn;
import dev.steward.rows.SliceScan;
import dev.steward.rows.ValueRange;
import dev.steward.schema.LiveObject;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.storage.Digests;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    private final SliceBackup backup;
    private final TableReader reader;
    private final SliceScan scan;
    private final Partition listed;

    private final boolean partsTellAll;
    private final SliceCuts cuts;
    private final Session session;
    private final Job job;
    private final LiveObject table;
    private final String basis;
    private SliceColumn column = SliceColumn.NONE;

    /** The slices that were equal to the partition when they were last compared, in the order of their ranges. */
    private List<Slice> proven = List.of();

    /** How many rows the partition had outside those slices. */
    private long openRows;

    /** The partition just before that comparison. Empty if its parts are not known. */
    private Optional<Partition> parts = Optional.empty();

    private List<Mutation> mutations = List.of();

    /** Whether something other than an insert or a merge has cut the last pass short. */
    private volatile boolean interrupted;

    /** The flag says whether the same data parts are certain to give the same rows. */
    SlicedRead(SliceBackup backup, TableReader reader, SliceScan scan, Partition listed, boolean partsTellAll) {
        this.backup = backup;
        this.reader = reader;
        this.scan = scan;
        this.listed = listed;
        this.partsTellAll = partsTellAll;
        session = scan.session();
        job = session.job();
        table = reader.holder();
        basis = scan.basis();
        cuts = new SliceCuts(table, listed, backup.sizes(), session);
    }

    /** The piece that an earlier backup made of the same data parts. It takes no request to the server. */
    Optional<SavedRows.Piece> unchanged(Instant now) {
        Optional<SavedRows.Piece> same = partsTellAll ? backup.writer().unchanged(originOf(listed)) : Optional.empty();
        same.ifPresent(any -> job.reduceTotal(listed.rows()));
        return same.map(piece -> new SavedRows.Piece(piece.partition(), List.of(), piece.files(), now, piece.origin()));
    }

    SavedRows.Piece read(Instant now) {
        Optional<SavedRows.Piece> same = unchanged(now);
        if (same.isPresent()) {
            return same.orElseThrow();
        }
        takeKnownSlices();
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

    /** Whether the partition is one slice, whose rows stay the same for as long as its parts do. */
    boolean isOneSlice() {
        return partsTellAll && !listed.masked() && cuts.isTooSmallToCut();
    }

    Sql tallyQuery() {
        return scan.queryOf(listed);
    }

    /** For a {@link GroupedRead}, which must prove that the partition has not changed since the tally. Empty if it evidently has. */
    Optional<SavedRows.Piece> asOneSlice(SliceScan.Tally tally, Optional<RowChecksum> checksum, Instant now) {
        takeKnownSlices();
        Optional<Slice> known = proven.stream()
                .filter(slice -> column.equals(SliceColumn.NONE) && slice.holds(tally))
                .findFirst();
        known.ifPresent(any -> job.reduceTotal(listed.rows()));
        Slice slice = known.orElseGet(() -> backup.write(reader, listed, Sql.of("1"), true)
                .provenBy(new Slice.Proof(
                        basis, SliceColumn.NONE.name(), ValueRange.ALL, tally.hash(), tally.checksum())));
        if (slice.rows() != tally.rows() || slice.rows() != listed.rows()) {
            job.reduceTotal(-slice.rows());
            return Optional.empty();
        }
        return Optional.of(pieceOf(
                List.of(slice), listed, checksum.map(RowChecksum::fingerprint).orElse(null), originOf(listed), now));
    }

    /** Of slices that overlap, or that were cut by different columns, it takes the newer. */
    private void takeKnownSlices() {
        var taken = new ArrayList<Slice>();
        List<SliceColumn> columns = Stream.concat(
                        Stream.of(SliceColumn.NONE), SliceColumn.allOf(table.definition()).stream())
                .toList();
        for (Slice slice : backup.writer().known(reader.name(), listed.id())) {
            Slice.Proof proof = requireNonNull(slice.proof());
            columns.stream()
                    .filter(own -> proof.basis().equals(basis)
                            && own.name().equals(proof.column())
                            && own.accepts(proof.range()))
                    .filter(own -> taken.isEmpty()
                            || (own.equals(column)
                                    && taken.stream().noneMatch(other -> own.overlap(other.range(), proof.range()))))
                    .findFirst()
                    .ifPresent(own -> {
                        column = own;
                        taken.add(slice);
                    });
        }
        proven = sorted(taken.stream());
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
        Function<List<ValueRange>, Map<ValueRange, SliceScan.Tally>> scanning = suspects -> scan.tallies(
                listed,
                column,
                Stream.concat(suspects.stream(), column.outside(ranges).stream())
                        .toList(),
                false);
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
        List<Slice> added = backup
                .inParallel(
                        open.stream()
                                .filter(range -> requireNonNull(live.get(range)).rows() > 0)
                                .toList(),
                        range -> interrupted
                                ? Optional.<Slice>empty()
                                : readSlice(range, requireNonNull(live.get(range))))
                .stream()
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
        boolean countProvesIt = partsTellAll && parts.isPresent() && (now.equals(parts) || keepsInsertedRows());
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
            Slice changing = backup.inParallel(
                            List.of(column.isIn(column.outside(rangesOf(steady)))),
                            rows -> backup.write(reader, listed, rows, false))
                    .get(0);
            if (!steady.isEmpty()) {
                compare();
            }
            if (steady.isEmpty() || proven.equals(steady)) {
                return pieceOf(
                        Stream.concat(steady.stream(), Stream.of(changing).filter(slice -> slice.rows() > 0))
                                .toList(),
                        listed,
                        null,
                        "",
                        now);
            }
            job.reduceTotal(-openRows);
        }
    }

    private SavedRows.Piece ofProvenSlices(Instant now) {
        boolean merging = Rows.areThinnedByMerges(table.definition());
        Optional<Long> checksum = merging
                ? reader.checksumOf(listed).map(RowChecksum::fingerprint)
                : Optional.of(proven.stream()
                                .mapToLong(
                                        slice -> requireNonNull(slice.proof()).checksum())
                                .sum())
                        .filter(any -> reader.hasChecksum());
        Optional<Partition> steady = parts.filter(then -> parts.equals(partsNow()));

        steady.ifPresent(partition -> reader.noteRowsOf(partition, Slice.rowsIn(proven)));
        return pieceOf(
                proven,
                steady.orElse(listed),
                checksum.filter(any -> !merging || steady.isPresent()).orElse(null),
                steady.filter(partition -> partsTellAll && hasNoMutations() && sawAllOf(partition))
                        .map(this::originOf)
                        .orElse(""),
                now);
    }

    private static SavedRows.Piece pieceOf(
            List<Slice> slices, Partition partition, @Nullable Long checksum, String origin, Instant now) {
        return new SavedRows.Piece(
                new SavedPartition(
                        partition.id(),
                        partition.label(),
                        Slice.rowsIn(slices),
                        Slice.bytesIn(slices),
                        partition.partsSignature(),
                        checksum),
                List.of(),
                slices,
                now,
                origin);
    }

    private String originOf(Partition partition) {
        return Digests.sha256Of(String.join(" ", session.serverId(), basis, reader.identityOf(partition, List.of()))
                .getBytes(UTF_8));
    }

    private boolean partsAreUnchanged() {
        return partsTellAll && parts.isPresent() && parts.equals(partsNow()) && hasNoMutations();
    }

    /** A query shows some mutations at once, before they have changed any part. */
    private boolean hasNoMutations() {
        return mutations.isEmpty() && reader.unfinishedMutations().isEmpty();
    }

    /** A row policy may have been created since the table was looked at. */
    private boolean sawAllOf(Partition partition) {
        return partition.rows()
                == (partition.masked()
                        ? countRows(session.preferring(Map.of("apply_deleted_mask", "0")))
                        : Slice.rowsIn(proven));
    }

    private long countRows(Session counting) {
        return counting.number(
                Sql.of("SELECT toInt64(count()) AS steward_rows FROM ??", table.name(), listed.filter()));
    }

    private boolean hasOnlyHadInserts(Partition then) {
        return partsTellAll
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
