package dev.steward.repair;

import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartName;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The result of a comparison. The rows stay in the scratch engine until it is closed. */
public final class RowDiff implements AutoCloseable {
    private final CompareRequest request;
    private final ComparedTable table;
    private final EarlierRows earlier;
    private final Sides sides;
    private final String serverId;
    private final Function<Job, Session> local;
    private final ScratchEngine scratch;

    /**
     * What was read.
     *
     * @param unchanged the partitions that were not read
     * @param mutating the mutations of the table that were under way when the reading began
     */
    record Sides(
            ScratchCopies copies,
            DifferingRows differing,
            List<Partition> partitions,
            Set<String> unchanged,
            List<String> mutating) {
        /** The number of the table's latest mutation. It changes with each DELETE. */
        long mutation() {
            return partitions.stream()
                    .flatMap(partition -> partition.parts().stream())
                    .flatMap(name -> PartName.parse(name).stream())
                    .mapToLong(PartName::mutation)
                    .max()
                    .orElse(0);
        }
    }

    /** The label is the value of the partition key, if it is known. */
    public record PartitionCounts(String id, String label, RowCounts counts) {}

    RowDiff(
            CompareRequest request,
            ComparedTable table,
            EarlierRows earlier,
            Sides sides,
            String serverId,
            Function<Job, Session> local,
            ScratchEngine scratch) {
        this.request = request;
        this.table = table;
        this.earlier = earlier;
        this.sides = sides;
        this.serverId = serverId;
        this.local = local;
        this.scratch = scratch;
    }

    public CompareRequest request() {
        return request;
    }

    public ColumnMatch columns() {
        return table.match();
    }

    /** The expressions of the key, without quotes where they need none. */
    public List<String> key() {
        return request.key().isEmpty() ? table.key() : request.key();
    }

    /** What the user should know about the rows that were compared. */
    public List<Note> notes() {
        var notes = new ArrayList<>(sides.copies.notes());
        overlappingMutation().map(Note::warning).ifPresent(notes::add);
        return notes;
    }

    Optional<String> overlappingMutation() {
        return Optional.of("A mutation of " + table.name()
                        + " was under way during the comparison, so more of its rows may have changed: "
                        + Amounts.some(sides.mutating) + ".")
                .filter(any -> !sides.mutating.isEmpty());
    }

    /** Why Steward cannot decide on the rows that are {@link Verdict#AMBIGUOUS}. */
    public Ambiguity ambiguity() {
        return request.isUndelete()
                ? Ambiguity.BACK_ALREADY
                : table.isFolding() ? Ambiguity.CANCELLED : table.isReplacing() ? Ambiguity.PURGED : Ambiguity.UPDATED;
    }

    public RowSamples samples() {
        return new RowSamples(table, sides.differing, local);
    }

    /** By partition. The server counts the rows of unchanged partitions where their parts do not tell. */
    public List<PartitionCounts> count(Server server, Job job) {
        var counts = new TreeMap<>(differingByPartition(job));
        Stream.of(sameAmongRead(job), sameAmongUnchanged(server.session(job)))
                .forEach(same ->
                        same.forEach((id, rows) -> counts.merge(id, new RowCounts(rows, Map.of()), RowCounts::plus)));
        var labels = new HashMap<>(earlier.labels());
        sides.partitions.forEach(partition -> labels.put(partition.id(), partition.label()));
        return counts.entrySet().stream()
                .map(partition -> new PartitionCounts(
                        partition.getKey(), labels.getOrDefault(partition.getKey(), ""), partition.getValue()))
                .toList();
    }

    public static RowCounts totalOf(List<PartitionCounts> partitions) {
        return partitions.stream().map(PartitionCounts::counts).reduce(RowCounts.NONE, RowCounts::plus);
    }

    @Override
    public void close() {
        scratch.close();
    }

    ComparedTable table() {
        return table;
    }

    DifferingRows differing() {
        return sides.differing;
    }

    List<String> maskedPartitions() {
        return MaskedRows.partitionsAmong(sides.partitions);
    }

    long mutation() {
        return sides.mutation();
    }

    String origin() {
        return earlier.origin();
    }

    String serverId() {
        return serverId;
    }

    Session local(Job job) {
        return local.apply(job);
    }

    /** A changed row counts once, in the partition that it had earlier. */
    Map<String, RowCounts> differingByPartition(Job job) {
        Sql query = Sql.of("""
                SELECT steward_partition, steward_verdict, toInt64(count()) AS rows FROM ?
                WHERE steward_chosen AND (steward_earlier OR steward_verdict = 'ADDED') GROUP BY steward_partition, steward_verdict""", sides.differing.name());
        Function<Row, RowCounts> counts =
                row -> new RowCounts(0, Map.of(Verdict.valueOf(row.string("steward_verdict")), row.number("rows")));
        return local(job).list(query, row -> Map.entry(row.string("steward_partition"), counts.apply(row))).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, RowCounts::plus));
    }

    private Map<String, Long> sameAmongRead(Job job) {
        Sql isTombstone = table.isTombstone();
        Sql all = Sql.of(
                "?? WHERE ? AND NOT ?",
                sides.copies.allEarlier(),
                table.finalIfMerged(),
                request.where().sql(),
                isTombstone);
        Sql lost = Sql.of(
                "? WHERE steward_earlier AND steward_matches AND NOT ?",
                differing().name(),
                isTombstone);
        var same = new HashMap<>(countBy("_partition_id", all, local(job)));
        countBy("steward_partition", lost, local(job)).forEach((id, rows) -> same.merge(id, -rows, Long::sum));
        return same;
    }

    private Map<String, Long> sameAmongUnchanged(Session session) {
        Map<String, Long> same = sides.partitions.stream()
                .filter(partition -> sides.unchanged.contains(partition.id())
                        && request.where().isAll()
                        && !partition.masked()
                        && !table.isMerged())
                .collect(toMap(Partition::id, Partition::rows, Long::sum, HashMap::new));
        List<String> uncounted =
                sides.unchanged.stream().filter(id -> !same.containsKey(id)).toList();
        if (!uncounted.isEmpty()) {
            Sql rows = Sql.of("???", table.holder().name(), table.finalIfMerged(), Partition.filterOf(uncounted));
            Sql chosen = Sql.of("? AND ?", rows, request.where().sql());
            same.putAll(countBy("_partition_id", chosen, table.readingFinal(LosslessSettings.reading(session))));
        }
        return same;
    }

    private static Map<String, Long> countBy(String partition, Sql from, Session session) {
        Sql query = Sql.of(
                "SELECT toString(?) AS steward_id, toInt64(count()) AS steward_rows FROM ? GROUP BY steward_id",
                Sql.name(partition),
                from);
        return session.map(query, row -> row.string("steward_id"), row -> row.number("steward_rows"));
    }
}
