package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.PieceWriter;
import dev.steward.archive.SavedRows;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Saves small partitions with one request each. The checks that a larger partition gets on its own are made once for a group:
 * the checksums before the reads, and the parts and mutations both before and after them. A partition counts as saved only if
 * nothing has happened to it from its listing until the end of its group. Any other is left to be read on its own.
 *
 * <p>A piece gets its receipt before the last check. That is safe after a crash, because a resumed backup reuses a piece only if
 * it lists the same parts again. A slice is reused by its fingerprint, so it gets its receipt only after that check.
 */
final class GroupedRead {
    /** A partition up to this size on disk joins a group. It costs little to read it twice. */
    private static final long SMALL = 16_000_000;

    /** A group ends at this size, so that writers have little time to change it. */
    private static final long MOST_BYTES = 256_000_000;

    /** Partitions up to this size need so little memory that more of them are read at once. */
    private static final long TINY = 1_000_000;

    private static final int TINY_AT_ONCE = 8;

    private final Session session;
    private final PieceWriter writer;
    private final SliceBackup slices;
    private final RowFailures failures;
    private final Clock clock;
    private final Job job;

    /** A member with a sliced read is saved as one slice, and any other as a piece. */
    private record Member(MovedRows.TablePartition key, Partition partition, Optional<SlicedRead> sliced) {
        TableReader reader() {
            return key.table();
        }

        TableName holder() {
            return reader().holder().name();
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

    GroupedRead(Session session, PieceWriter writer, SliceBackup slices, RowFailures failures, Clock clock) {
        this.session = session;
        this.writer = writer;
        this.slices = slices;
        this.failures = failures;
        this.clock = clock;
        job = session.job();
    }

    /** Returns the pieces of those partitions that it could save. */
    Map<MovedRows.TablePartition, SavedRows.Piece> save(Map<MovedRows.TablePartition, Partition> partitions) {
        var pieces = new HashMap<MovedRows.TablePartition, SavedRows.Piece>();
        var group = new ArrayList<Member>();
        long bytes = 0;
        for (Map.Entry<MovedRows.TablePartition, Partition> listed : partitions.entrySet()) {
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

    private Optional<Member> memberOf(MovedRows.TablePartition key, Partition partition) {
        if (partition.partsSignature().isEmpty() || partition.bytes() > SMALL) {
            return Optional.empty();
        }
        Optional<SlicedRead> sliced =
                slices.takes(partition) ? slices.withoutMutations(key.table(), partition) : Optional.empty();
        return Optional.of(new Member(key, partition, sliced))
                .filter(any -> sliced.map(SlicedRead::isOneSlice).orElse(true));
    }

    private Map<MovedRows.TablePartition, SavedRows.Piece> saveGroup(List<Member> group) {
        Map<Member, Long> before = unchangedAmong(group);
        List<Member> quiet = group.stream().filter(before::containsKey).toList();
        var pieces = new ConcurrentHashMap<Member, SavedRows.Piece>();
        Parallel.forEach(
                quiet.stream().filter(member -> member.sliced.isEmpty()).toList(),
                TINY_AT_ONCE,
                job,
                member -> writer.reuse(member.identity()).ifPresent(piece -> {
                    pieces.put(member, piece);
                    job.reduceTotal(member.partition.rows());
                }));
        Map<Member, SavedRows.Piece> read = read(
                quiet.stream().filter(member -> !pieces.containsKey(member)).toList());
        Map<Member, Long> after = unchangedAmong(read.keySet());
        Parallel.forEach(read.keySet(), TINY_AT_ONCE, Job.unwatched(), member -> {
            SavedRows.Piece piece = requireNonNull(read.get(member));
            if (Objects.equals(before.get(member), after.get(member))) {
                pieces.put(member, piece);
                member.sliced.ifPresent(any -> slices.remember(member.reader().name(), piece));
            } else {
                job.reduceTotal(-piece.partition().rows());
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
        List<String> ids =
                group.stream().map(member -> member.partition.id()).distinct().toList();
        return ServerFailure.unlessRejected(() -> {
                    Map<TableName, Long> mutations = ServerFailure.unlessDenied(
                                    () -> ManyTables.finishedMutations(tables, session))
                            .orElseGet(() -> tables.stream().collect(toMap(table -> table, table -> 0L)));
                    Map<TableName, List<Partition>> parts = ManyTables.partitions(tables, ids, session);
                    return group.stream()
                            .filter(member -> mutations.containsKey(member.holder())
                                    && requireNonNull(parts.get(member.holder()))
                                            .contains(member.partition))
                            .collect(toMap(member -> member, member -> requireNonNull(mutations.get(member.holder()))));
                })
                .orElse(Map.of());
    }

    private Map<Member, SavedRows.Piece> read(List<Member> group) {
        Map<Member, RowChecksum> checksums = checksumsOf(group);
        Map<Member, SliceScan.Tally> tallies = talliesOf(group);
        var pieces = new ConcurrentHashMap<Member, SavedRows.Piece>();
        Parallel.forEach(
                group.stream()
                        .filter(member -> checksums.containsKey(member)
                                || !member.reader().hasChecksum())
                        .toList(),
                group.stream().allMatch(member -> member.partition.bytes() <= TINY) ? TINY_AT_ONCE : RowBackup.AT_ONCE,
                job,
                member -> {
                    job.describe("Backing up " + member.reader().name());
                    Optional<RowChecksum> checksum = Optional.ofNullable(checksums.get(member));
                    failures.attempt(
                                    member.reader().name(),
                                    () -> member.sliced.isEmpty()
                                            ? pieceOf(member, checksum)
                                            : Optional.ofNullable(tallies.get(member))
                                                    .flatMap(tally -> member.sliced
                                                            .orElseThrow()
                                                            .asOneSlice(tally, checksum, clock.instant())))
                            .flatMap(piece -> piece)
                            .ifPresent(piece -> pieces.put(member, piece));
                });
        return pieces;
    }

    /** None if the server rejects the query, as it does if one of the tables is gone. */
    private Map<Member, RowChecksum> checksumsOf(List<Member> group) {
        Map<RowChecksum.Scope, List<Member>> scopes = group.stream()
                .filter(member -> member.reader().hasChecksum())
                .collect(groupingBy(Member::reader))
                .entrySet()
                .stream()
                .collect(toMap(
                        table -> table.getKey()
                                .scopeOf(table.getValue().stream()
                                        .map(member -> member.partition.id())
                                        .toList()),
                        Map.Entry::getValue));
        var checksums = new HashMap<Member, RowChecksum>();
        ServerFailure.unlessRejected(() -> RowChecksum.byPartition(scopes.keySet(), session))
                .orElse(Map.of())
                .forEach((scope, found) -> requireNonNull(scopes.get(scope)).stream()
                        .filter(member -> found.containsKey(member.partition.id()))
                        .forEach(member -> checksums.put(member, found.get(member.partition.id()))));
        return checksums;
    }

    private Map<Member, SliceScan.Tally> talliesOf(List<Member> group) {
        var queries = new HashMap<Member, Sql>();
        group.forEach(member -> member.sliced.ifPresent(read -> queries.put(member, read.tallyQuery())));
        return ServerFailure.unlessRejected(() -> SliceScan.talliesOf(queries, session))
                .orElse(Map.of());
    }

    /** Empty if the rows are evidently not those of the checksum. */
    private Optional<SavedRows.Piece> pieceOf(Member member, Optional<RowChecksum> checksum) {
        TableReader reader = member.reader();

        PieceWriter.Source source = out -> {
            long rows = reader.copy(member.partition.filter(), List.of(), out, job);
            if (checksum.filter(taken -> !reader.fits(taken, rows)).isPresent()) {
                job.reduceTotal(-rows);
                throw new OtherRows();
            }
            return TableReader.saved(member.partition, rows, checksum);
        };
        try {
            return Optional.of(RowBackup.spoolingIfBroken(spooled -> writer.write(
                    reader.name(),
                    member.partition.id(),
                    member.identity(),
                    List.of(),
                    clock.instant(),
                    spooled,
                    source)));
        } catch (OtherRows changed) {
            return Optional.empty();
        }
    }
}
