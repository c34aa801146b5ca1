package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.PieceWriter;
import dev.steward.archive.SavedRows;
import dev.steward.archive.SliceWriter;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.SliceScan;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Saves small partitions with at most one request each. The checks that a larger partition gets on its own are made once for a group:
 * the checksums before the reads, and the parts and mutations both before and after them. A partition counts as saved only if
 * nothing has happened to it from its listing until the end of its group. Any other is left to be read on its own.
 *
 * <p>A piece gets its receipt before the last check. That is safe after a crash, because a resumed backup reuses a piece only if
 * it lists the same parts again. A slice is reused by its fingerprint, so it gets its receipt only after that check.
 */
record GroupedRead(Session session, PieceWriter writer, SliceBackup slices, RowFailures failures, Clock clock) {
    /** A partition up to this size on disk joins a group. It costs little to read it twice. */
    private static final long SMALL = 16_000_000;

    /** A group ends at this size, so that writers have little time to change it. */
    private static final long MOST_BYTES = 256_000_000;

    /** Partitions up to this size need so little memory that more of them are read at once. */
    private static final long TINY = 1_000_000;

    private static final int TINY_AT_ONCE = 8;

    /** Fewer partitions than this are read side by side in the time of one query. */
    private static final int SMALLEST_BATCH = TINY_AT_ONCE;

    private static final long MOST_BATCH_BYTES = SMALLEST_BATCH * TINY;

    /** A member with a sliced read is saved as one slice, and any other as a piece. */
    private record Member(TablePartition key, Partition partition, Optional<SlicedPartition> sliced) {
        TableReader reader() {
            return key.table();
        }

        TableName holder() {
            return reader().holderName();
        }

        String id() {
            return partition.id();
        }

        String identity() {
            return reader().identityOf(partition, List.of());
        }
    }

    /** Ends the writing of a piece before it gets a receipt. */
    private static final class OtherRows extends Failure {
        OtherRows() {
            super("The partition has other rows than its checksum counted.", "");
        }
    }

    /** Returns the pieces of those partitions that it could save. */
    Map<TablePartition, SavedRows.Piece> save(Map<TablePartition, Partition> partitions) {
        var pieces = new HashMap<TablePartition, SavedRows.Piece>();
        var group = new ArrayList<Member>();
        long bytes = 0;
        for (Map.Entry<TablePartition, Partition> listed : partitions.entrySet()) {
            Optional<Member> member = memberOf(listed.getKey(), listed.getValue());
            if (member.isPresent()) {
                group.add(member.orElseThrow());
                bytes += listed.getValue().bytes();
            }
            if (group.size() == ManyTables.SCANNED_AT_ONCE || bytes >= MOST_BYTES) {
                pieces.putAll(saveGroup(group));
                group.clear();
                bytes = 0;
            }
        }
        // For a single partition, the group's checks would take more requests than its own.
        if (group.size() > 1) {
            pieces.putAll(saveGroup(group));
        }
        return pieces;
    }

    private Optional<Member> memberOf(TablePartition key, Partition partition) {
        if (partition.partsSignature().isEmpty() || partition.bytes() > SMALL) {
            return Optional.empty();
        }
        Optional<SlicedPartition> sliced =
                slices.takes(partition) ? slices.withoutMutations(key.table(), partition) : Optional.empty();
        return Optional.of(new Member(key, partition, sliced))
                .filter(any -> sliced.map(SlicedPartition::isOneSlice).orElse(true));
    }

    private Map<TablePartition, SavedRows.Piece> saveGroup(List<Member> group) {
        Map<Member, Long> before = unchangedAmong(group);
        List<Member> quiet = group.stream().filter(before::containsKey).toList();
        var pieces = new ConcurrentHashMap<Member, SavedRows.Piece>();
        List<Member> unsliced =
                quiet.stream().filter(member -> member.sliced.isEmpty()).toList();
        Parallel.forEach(
                unsliced,
                TINY_AT_ONCE,
                session.job(),
                member -> writer.reuse(member.identity()).ifPresent(piece -> pieces.put(member, piece)));
        pieces.keySet().forEach(member -> session.job().reduceTotal(member.partition.rows()));
        Map<Member, SavedRows.Piece> read = read(
                quiet.stream().filter(member -> !pieces.containsKey(member)).toList());
        Map<Member, Long> after = unchangedAmong(read.keySet());
        Parallel.forEach(read.keySet(), TINY_AT_ONCE, Job.unwatched(), member -> {
            SavedRows.Piece piece = requireNonNull(read.get(member));
            if (Objects.equals(before.get(member), after.get(member))) {
                pieces.put(member, piece);
                member.sliced.ifPresent(any -> slices.remember(member.reader().name(), piece));
            } else {
                session.job().reduceTotal(-piece.partition().rows());
                if (member.sliced.isEmpty()) {
                    writer.withdraw(member.identity());
                }
            }
        });
        pieces.forEach((member, piece) ->
                member.reader().noteRowsOf(member.partition, piece.partition().rows()));
        return pieces.entrySet().stream().collect(toMap(piece -> piece.getKey().key, Map.Entry::getValue));
    }

    /** The members that still have their listed parts and no unfinished mutation, each with a number for its table's mutations. */
    private Map<Member, Long> unchangedAmong(Collection<Member> group) {
        List<TableName> tables = group.stream().map(Member::holder).distinct().toList();
        List<String> ids = group.stream().map(Member::id).distinct().toList();
        var unchanged = new HashMap<Member, Long>();
        ServerFailure.rejectionOf(() -> {
            Map<TableName, Long> mutations = ServerFailure.unlessDenied(
                            () -> ManyTables.finishedMutations(tables, session))
                    .orElseGet(() -> tables.stream().collect(toMap(table -> table, table -> 0L)));
            Map<TableName, List<Partition>> parts = ManyTables.partitions(tables, ids, session);
            for (Member member : group) {
                Long mark = mutations.get(member.holder());
                if (mark != null && requireNonNull(parts.get(member.holder())).contains(member.partition)) {
                    unchanged.put(member, mark);
                }
            }
        });
        return unchanged;
    }

    private Map<Member, SavedRows.Piece> read(List<Member> group) {
        Map<Member, RowChecksum> checksums = checksumsOf(group);
        Map<Member, SliceScan.Tally> tallies = talliesOf(group);
        List<Member> readable = group.stream()
                .filter(member ->
                        checksums.containsKey(member) || !member.reader().hasChecksum())
                .filter(member -> member.sliced.isEmpty() || tallies.containsKey(member))
                .toList();
        var pieces = new ConcurrentHashMap<Member, SavedRows.Piece>();
        BiConsumer<Member, SliceWriter.Source> saving = (member, copying) -> {
            session.job().describe("Backing up " + member.reader().name());
            Optional<RowChecksum> checksum = Optional.ofNullable(checksums.get(member));
            Supplier<Optional<SavedRows.Piece>> reading = () -> member.sliced
                    .map(sliced ->
                            sliced.asOneSlice(requireNonNull(tallies.get(member)), checksum, copying, clock.instant()))
                    .orElseGet(() -> pieceOf(member, checksum, copying));
            failures.attempt(member.reader().name(), reading)
                    .flatMap(piece -> piece)
                    .ifPresent(piece -> pieces.put(member, piece));
        };
        var alone = new LinkedHashSet<>(readable);
        List<Member> unknown = readable.stream()
                .filter(member -> member.sliced
                        .flatMap(sliced -> sliced.knownWith(requireNonNull(tallies.get(member))))
                        .isEmpty())
                .toList();
        for (List<Member> batch : batchesOf(unknown)) {
            readTogether(batch, saving).forEach(alone::remove);
        }
        boolean tiny = group.stream().allMatch(member -> member.partition.bytes() <= TINY);
        Parallel.forEach(alone, tiny ? TINY_AT_ONCE : RowBackup.AT_ONCE, session.job(), member -> {
            Sql filter = member.partition.filter();
            saving.accept(member, out -> member.reader().copy(filter, List.of(), out, session.job()));
        });
        return pieces;
    }

    /** Returns the members whose rows have arrived. */
    private List<Member> readTogether(List<Member> batch, BiConsumer<Member, SliceWriter.Source> saving) {
        List<String> ids = batch.stream().map(Member::id).toList();
        Map<String, PartitionSplit.Share> shares = batch.get(0).reader().copyTogether(ids);
        List<Member> arrived =
                batch.stream().filter(member -> shares.containsKey(member.id())).toList();
        Parallel.forEach(arrived, TINY_AT_ONCE, session.job(), member -> {
            PartitionSplit.Share share = requireNonNull(shares.get(member.id()));
            saving.accept(member, out -> share.writeTo(out, session.job()));
        });
        return arrived;
    }

    /** The tiny partitions of one table that share a query. For each query, the server looks at all parts of the table. */
    private static List<List<Member>> batchesOf(List<Member> group) {
        var batches = new ArrayList<List<Member>>();
        long bytes = 0;
        TableReader table = null;
        for (Member member : group) {
            if (member.partition.bytes() <= TINY) {
                bytes += member.partition.bytes();
                if (member.reader() != table || bytes > MOST_BATCH_BYTES) {
                    batches.add(new ArrayList<>());
                    bytes = member.partition.bytes();
                    table = member.reader();
                }
                batches.get(batches.size() - 1).add(member);
            }
        }
        batches.removeIf(batch -> batch.size() < SMALLEST_BATCH);
        return batches;
    }

    /** None if the server rejects the query, as it does if one of the tables is gone. */
    private Map<Member, RowChecksum> checksumsOf(List<Member> group) {
        var scopes = new HashMap<RowChecksum.Scope, List<Member>>();
        group.stream()
                .filter(member -> member.reader().hasChecksum())
                .collect(groupingBy(Member::reader))
                .forEach((table, own) ->
                        scopes.put(table.scopeOf(own.stream().map(Member::id).toList()), own));
        var checksums = new HashMap<Member, RowChecksum>();
        ServerFailure.unlessRejected(() -> RowChecksum.byPartition(scopes.keySet(), session))
                .orElse(Map.of())
                .forEach((scope, found) -> requireNonNull(scopes.get(scope)).stream()
                        .filter(member -> found.containsKey(member.id()))
                        .forEach(member -> checksums.put(member, found.get(member.id()))));
        return checksums;
    }

    private Map<Member, SliceScan.Tally> talliesOf(List<Member> group) {
        var queries = new HashMap<List<Member>, Sql>();
        for (List<Member> ofTable : group.stream()
                .filter(member -> member.sliced.isPresent())
                .collect(groupingBy(Member::reader))
                .values()) {
            SliceScan scan = ofTable.get(0).sliced.orElseThrow().scan();
            queries.put(ofTable, scan.queryOf(ofTable.stream().map(Member::id).toList()));
        }
        var tallies = new HashMap<Member, SliceScan.Tally>();
        ServerFailure.unlessRejected(() -> SliceScan.talliesOf(queries, session))
                .orElse(Map.of())
                .forEach((ofTable, found) -> found.forEach((place, tally) -> tallies.put(ofTable.get(place), tally)));
        return tallies;
    }

    /** Empty if the rows are evidently not those of the checksum. */
    private Optional<SavedRows.Piece> pieceOf(
            Member member, Optional<RowChecksum> checksum, SliceWriter.Source copying) {
        TableReader reader = member.reader();

        PieceWriter.Source source = out -> {
            long rows = copying.writeTo(out);
            if (checksum.filter(taken -> !reader.fits(taken, rows)).isPresent()) {
                session.job().reduceTotal(-rows);
                throw new OtherRows();
            }
            return TableReader.saved(member.partition, rows, checksum);
        };
        try {
            return Optional.of(PartitionReads.spoolingIfBroken(spooled -> writer.write(
                    reader.name(), member.id(), member.identity(), List.of(), clock.instant(), spooled, source)));
        } catch (OtherRows changed) {
            return Optional.empty();
        }
    }
}
