package dev.steward.backup;

import dev.steward.clickhouse.Session;
import dev.steward.job.Parallel;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.table.FoundTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The rows that one replica has of a table that ClickHouse does not replicate.
 *
 * <p>Clients that write to each replica leave them different at almost any moment. So the rows are compared in buckets, and it is enough
 * that each bucket is equal at some moment. A row that is on its way soon arrives, while a row that only one replica gets keeps its bucket apart.
 *
 * @param holders the table, or its inner tables
 */
record ReplicaRows(List<FoundTable> holders, Session session) {

    private static final int BUCKETS = 1 << 16;
    private static final int MOST_COMPARISONS = 30;

    /** The comparison ends when so many in a row have found no further bucket equal. Each waits twice as long as the one before. */
    private static final int MOST_IN_VAIN = 4;

    private static final Duration PAUSE = Duration.ofMillis(200);

    private static final Map<String, String> SETTINGS = Map.of(
            "do_not_merge_across_partitions_select_final",
            "1",
            "max_rows_to_group_by",
            "0",
            "group_by_overflow_mode",
            "throw");

    /** Whether this replica has rows, and they are not those of the other replica. */
    boolean differFrom(ReplicaRows other) {
        Set<Long> apart = bucketsApartFrom(other);
        int inVain = 0;
        for (int done = 1; !apart.isEmpty() && done < MOST_COMPARISONS && inVain < MOST_IN_VAIN; done++) {
            session.job().sleep(PAUSE.multipliedBy(1L << inVain));
            inVain = apart.retainAll(bucketsApartFrom(other)) ? 0 : inVain + 1;
        }
        return !apart.isEmpty();
    }

    private Set<Long> bucketsApartFrom(ReplicaRows other) {
        // A query sees the table as it was at its start, so both start together.
        List<Map<Long, RowChecksum>> both =
                Parallel.map(List.of(this, other), 2, session.job(), ReplicaRows::checksums);
        var apart = new HashSet<Long>();
        if (!both.get(0).isEmpty()) {
            both.forEach(side -> apart.addAll(side.keySet()));
            apart.removeIf(bucket ->
                    Objects.equals(both.get(0).get(bucket), both.get(1).get(bucket)));
        }
        return apart;
    }

    private Map<Long, RowChecksum> checksums() {
        Session reading = LosslessSettings.reading(session).preferring(SETTINGS);
        var checksums = new HashMap<Long, RowChecksum>();
        for (int at = 0; at < holders.size(); at++) {
            FoundTable holder = holders.get(at);
            long first = (long) at * BUCKETS;
            if (holder.attached() && Rows.canBeSelected(holder.definition())) {
                checksums.putAll(reading.map(
                        queryOf(holder),
                        row -> first + row.number("steward_bucket"),
                        row -> new RowChecksum(row.number("steward_rows"), row.number("steward_sum"))));
            }
        }
        return checksums;
    }

    /** It covers every stored column, and the rows as merges would leave them. */
    private static Sql queryOf(FoundTable holder) {
        Definition table = holder.definition();
        Sql hash =
                RowChecksum.hashOf(Rows.storedColumns(table).stream().sorted().toList(), table);
        // Where inserts change a row, only its key keeps it in one bucket.
        var key = new StringJoiner(", ").add("0");
        ParsedDefinition.of(table).keyOf("ORDER BY").forEach(key::add);
        Sql place =
                Rows.areMerged(table) ? Sql.of("cityHash64(toString(tuple(?)))", Sql.foreign(key.toString())) : hash;
        return Sql.of(
                "SELECT toInt64(? % ?) AS steward_bucket, toInt64(count()) AS steward_rows, toInt64(sum(?)) AS steward_sum FROM ?? GROUP BY steward_bucket",
                place, BUCKETS, hash, holder.name(), Sql.of(Rows.areThinnedByMerges(table) ? " FINAL" : ""));
    }
}
