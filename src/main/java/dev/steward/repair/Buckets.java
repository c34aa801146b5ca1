package dev.steward.repair;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds out which few rows of a partition need to be compared. Each side sorts its rows into small buckets, and sums up the hashes in
 * each. Only the buckets whose sums differ are copied from the server.
 *
 * @param count how many buckets a partition has
 */
record Buckets(ComparedTable table, List<String> keyColumns, long count) {
    private static final int ROWS_IN_EACH = 16;
    private static final int FEWEST = 16;

    /** It bounds the memory that the server needs. */
    private static final int MOST_IN_ALL = 1_000_000;

    /** A condition that lists so many stays below the server's default for max_query_size. */
    private static final int MOST_LISTED = 20_000;

    private static final Map<String, String> SUMS = Map.of(
            "steward_partition", "String", "steward_bucket", "UInt32", "steward_rows", "Int64", "steward_sum", "Int64");

    /** The buckets of a partition that differ. They are not listed if they are too many. */
    private record Differing(String partition, long count, List<Long> buckets) {
        static Differing from(Row row) {
            List<Long> buckets = Stream.of(row.string("buckets").split(" "))
                    .filter(number -> !number.isEmpty())
                    .map(Long::valueOf)
                    .toList();
            return new Differing(row.string("steward_partition"), row.number("differing"), buckets);
        }
    }

    /**
     * A row's bucket follows from the columns of the table's keys. No UPDATE can change those, so a row stays in its bucket between two
     * queries. Empty where equal sums would not prove equal results: in a table that merges rows, their order counts too.
     */
    static Optional<Buckets> of(ComparedTable table, List<Partition> compared) {
        List<String> keyColumns = table.keyColumns();
        if (compared.isEmpty()
                || keyColumns.isEmpty()
                || table.isMerged()
                || !table.returning().isEmpty()) {
            return Optional.empty();
        }
        long largest = compared.stream().mapToLong(Partition::rows).max().orElse(0);
        return Optional.of(new Buckets(
                table, keyColumns, Math.max(FEWEST, Math.min(largest / ROWS_IN_EACH, MOST_IN_ALL / compared.size()))));
    }

    /** Has the server sum up the live rows that meet the condition. Returns what follows FROM, for the sums in the scratch engine. */
    Sql sumUpLive(Sql condition, Session server, ScratchEngine scratch) {
        Sql rows = Sql.of("? WHERE ?", table.holder().name(), condition);
        return scratch.keep(Sql.of("(?)", sumsOf(rows)), SUMS, server);
    }

    /** The same, for rows that are in the scratch engine. */
    Sql sumUpEarlier(TableName rows, Session local) {
        TableName sums = ScratchEngine.newTable();
        local.execute(Sql.of("CREATE TABLE ? ENGINE = StripeLog AS ?", sums, sumsOf(Sql.of("?", rows))));
        return Sql.of("?", sums);
    }

    static long rowsIn(Sql sums, Session local) {
        return local.number(Sql.of("SELECT toInt64(sum(steward_rows)) FROM ?", sums));
    }

    /** A condition for the rows in the buckets that differ. A partition in which many do is taken whole. */
    Sql differingBetween(Sql earlierSums, Sql liveSums, Session local) {
        Sql query = Sql.of("""
                SELECT steward_partition, toInt64(count()) AS differing, if(differing > ?, '', arrayStringConcat(groupArray(steward_bucket), ' ')) AS buckets
                FROM (
                    SELECT steward_partition, steward_bucket
                    FROM (SELECT * FROM ? UNION ALL SELECT steward_partition, steward_bucket, -steward_rows, -steward_sum FROM ?)
                    GROUP BY steward_partition, steward_bucket HAVING sum(steward_rows) != 0 OR sum(steward_sum) != 0)
                GROUP BY steward_partition ORDER BY differing""", Math.min(count / 2, MOST_LISTED), earlierSums, liveSums);
        var listed = new ArrayList<Differing>();
        var whole = new ArrayList<String>();
        long length = 0;
        for (Differing found : local.list(query, Differing::from)) {
            // The condition names a partition twice, and a bucket takes about 9 characters.
            length += found.count + found.partition.length() / 4 + 2;
            if (found.buckets.isEmpty() || length > MOST_LISTED) {
                whole.add(found.partition);
            } else {
                listed.add(found);
            }
        }
        return Sql.of(
                "(? OR ?)",
                listed.isEmpty() ? Sql.of("0") : isAmong(listed),
                whole.isEmpty() ? Sql.of("0") : Sql.of("_partition_id IN ?", whole));
    }

    /** The buckets of these partitions are numbered through, because a condition of its own for each partition would be slow. */
    private Sql isAmong(List<Differing> found) {
        var firsts = new ArrayList<Long>();
        var numbers = new ArrayList<Long>();
        for (Differing partition : found) {
            long first = firsts.size() * count;
            firsts.add(first);
            partition.buckets.forEach(bucket -> numbers.add(first + bucket));
        }
        List<String> ids = found.stream().map(Differing::partition).toList();
        return Sql.of(
                "(_partition_id IN ? AND transform(_partition_id, [?], [?], 0) + ? IN ?)",
                ids,
                Sql.join(", ", ids),
                Sql.join(", ", firsts),
                bucket(),
                numbers);
    }

    /** Grouping by numbers alone saves a third of the work. */
    private Sql sumsOf(Sql from) {
        return Sql.of("""
                SELECT toString(any(_partition_id)) AS steward_partition, ? AS steward_bucket, toInt64(count()) AS steward_rows, toInt64(sum(?)) AS steward_sum
                FROM ? GROUP BY CAST(cityHash64(_partition_id), 'UInt64'), steward_bucket""", bucket(), RowChecksum.hashOf(table.columns(), table.definition()), from);
    }

    private Sql bucket() {
        return Sql.of("toUInt32(? % ?)", RowChecksum.hashOf(keyColumns, table.definition()), count);
    }
}
