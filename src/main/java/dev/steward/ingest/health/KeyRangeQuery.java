package dev.steward.ingest.health;

import dev.steward.clickhouse.Row;
import dev.steward.ingest.table.CdcTable;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;

/** The query that counts one range of keys, by partition. */
record KeyRangeQuery(SortingKey key, long sampling) {

    /**
     * A 63-bit hash of the partition ID, which leaves one bit for the delete flag. Aggregating the ID itself would copy
     * a string for each row.
     */
    static final Sql PARTITION = Sql.of("bitShiftRight(cityHash64(_partition_id), 1)");

    /**
     * The counts of one partition, for one key range or the sum of several.
     *
     * @param arrived the time of the newest row in milliseconds, or 0
     * @param changed the time of that row at its source, or 0 if it is not known
     */
    record RangeCounts(String id, String label, RowCounts counts, long arrived, long changed) {

        static RangeCounts from(Row row) {
            return new RangeCounts(
                    row.string("id"),
                    row.string("label").replaceFirst("(?s)^\\('?([^,]*?)'?\\)$", "$1"),
                    new RowCounts(
                            row.number("stored"),
                            row.number("waiting"),
                            row.number("stranded"),
                            row.number("tombstones"),
                            row.number("crossing")),
                    row.number("arrived"),
                    row.number("changed"));
        }

        RangeCounts plus(RangeCounts other) {
            RangeCounts later =
                    other.arrived > arrived || (other.arrived == arrived && other.changed > changed) ? other : this;
            return new RangeCounts(id, label, counts.plus(other.counts), later.arrived, later.changed);
        }
    }

    Sql of(Sql range) {
        Sql rows = rowsOf(range);
        return Sql.of("""
                SELECT max(a) AS id, max(b) AS label, toInt64(sum(c)) AS stored, toInt64(sum(d)) AS waiting, toInt64(sum(e)) AS stranded,
                  toInt64(sum(f)) AS tombstones, toInt64(sum(g)) AS crossing, toInt64(max(h)) AS arrived, toInt64(max(i)) AS changed
                FROM (SELECT _steward_partition, _steward_id AS a, _steward_label AS b, _steward_rows AS c, 0 AS d, 0 AS e, 0 AS f, 0 AS g,
                  _steward_arrived AS h, _steward_changed AS i FROM (?)?)
                GROUP BY _steward_partition HAVING stored > 0""", rows, key.parts().isEmpty() ? Sql.of("") : Sql.of(" UNION ALL ?", surplusOf(range)));
    }

    /**
     * Selects the rows of keys that have several rows, and the rows that meet the condition. Filtering first pays,
     * because counting is five times as fast as ranking.
     */
    Sql repeatedOr(Sql condition, Sql range) {
        TableName table = key.table().name();
        Sql sampled = sampling == 1 ? range : Sql.of("? AND ? % ? = 0", range, key.hash(), sampling);
        if (!key.worksWithIn()) {
            return Sql.of("? WHERE ?", table, sampled);
        }
        Sql repeated =
                Sql.of("SELECT ? FROM ? WHERE ? GROUP BY ? HAVING count() > 1", key.list(), table, sampled, key.list());
        return Sql.of("? WHERE ? AND (? OR (?) IN (?))", table, sampled, condition, key.list(), repeated);
    }

    private Sql rowsOf(Sql range) {
        CdcTable table = key.table();
        Sql arrived = table.arrivedAt().orElse(Sql.of("0"));
        Sql changed = table.changedAt()
                .map(time -> Sql.of("argMax(ifNull(?, 0), ifNull(?, 0))", time, arrived))
                .orElse(Sql.of("0"));
        return Sql.of(
                """
                SELECT ? AS _steward_partition, toString(_partition_id) AS _steward_id, ? AS _steward_label, count() AS _steward_rows,
                  ifNull(max(?), 0) AS _steward_arrived, ? AS _steward_changed
                FROM ? WHERE ? GROUP BY _partition_id""",
                PARTITION,
                Sql.of(table.partitionKey().isEmpty() ? "'all'" : "toString(any(_partition_value))"),
                arrived,
                changed,
                table.name(),
                range);
    }

    /**
     * Classifies the rows of each key that has several rows or a delete. {@code nth} numbers a key's rows within one
     * partition.
     */
    private Sql surplusOf(Sql range) {
        CdcTable table = key.table();
        return Sql.of(
                """
                SELECT place, '', '', 0, countIf(nth > 1), countIf(nth = 1 AND place != home), countIf(nth = 1 AND place = home AND deleted),
                  countIf(nth = 1 AND place = home AND spans), 0, 0
                FROM (SELECT _steward_places AS places, bitShiftRight(_steward_winner, 1) AS home, bitAnd(_steward_winner, 1) AS deleted,
                    arrayMin(places) != arrayMax(places) AS spans
                  FROM (SELECT groupArray(?) AS _steward_places, argMax(bitOr(bitShiftLeft(?, 1), ?), ?) AS _steward_winner FROM ? GROUP BY ?))
                ARRAY JOIN places AS place, arrayEnumerateUniq(places) AS nth GROUP BY place""",
                PARTITION,
                PARTITION,
                table.isDeleted(),
                key.rank(),
                repeatedOr(table.isDeleted(), range),
                key.list());
    }
}
