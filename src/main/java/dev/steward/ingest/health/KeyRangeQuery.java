package dev.steward.ingest.health;

import dev.steward.clickhouse.Row;
import dev.steward.ingest.table.CdcTable;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Optional;

/** The query that counts one range of keys, by partition. */
record KeyRangeQuery(SortingKey key, long sampling) {

    /** 63 bits, which leaves one for the delete mark. Aggregating the ID itself would copy a string for each row. */
    static final Sql PARTITION = Sql.of("bitShiftRight(cityHash64(_partition_id), 1)");

    /**
     * What is in one partition, of one range or of several.
     *
     * @param arrived the time of its newest row in milliseconds, or 0
     * @param slice the range that has that row
     */
    record Piece(String id, String label, RowCounts tally, long arrived, Sql slice) {

        static Piece from(Row row, Sql slice) {
            return new Piece(
                    row.string("id"),
                    row.string("label").replaceFirst("(?s)^\\('?([^,]*?)'?\\)$", "$1"),
                    new RowCounts(
                            row.number("stored"),
                            row.number("waiting"),
                            row.number("stranded"),
                            row.number("tombstones"),
                            row.number("crossing")),
                    row.number("arrived"),
                    slice);
        }

        Piece plus(Piece other) {
            Piece later = other.arrived > arrived ? other : this;
            return new Piece(id, label, tally.plus(other.tally), later.arrived, later.slice);
        }
    }

    Sql of(Sql slice) {
        Sql rows = rowsOf(slice);
        return Sql.of("""
                SELECT max(a) AS id, max(b) AS label, toInt64(sum(c)) AS stored, toInt64(sum(d)) AS waiting, toInt64(sum(e)) AS stranded,
                  toInt64(sum(f)) AS tombstones, toInt64(sum(g)) AS crossing, toInt64(max(h)) AS arrived
                FROM (SELECT _steward_partition, _steward_id AS a, _steward_label AS b, _steward_rows AS c, 0 AS d, 0 AS e, 0 AS f, 0 AS g,
                  _steward_arrived AS h FROM (?)?)
                GROUP BY _steward_partition HAVING stored > 0""", rows, key.parts().isEmpty() ? Sql.of("") : Sql.of(" UNION ALL ?", surplusOf(slice)));
    }

    /** The rows of the keys that have several, and those that meet a condition. Counting alone is five times as quick as ranking. */
    Sql repeatedOr(Sql condition, Sql slice) {
        TableName table = key.table().name();
        Sql sampled = sampling == 1 ? slice : Sql.of("? AND ? % ? = 0", slice, key.hash(), sampling);
        return key.worksWithIn()
                ? Sql.of(
                        "? WHERE ? AND (? OR (?) IN (SELECT ? FROM ? WHERE ? GROUP BY ? HAVING count() > 1))",
                        table,
                        sampled,
                        condition,
                        key.list(),
                        key.list(),
                        table,
                        sampled,
                        key.list())
                : Sql.of("? WHERE ?", table, sampled);
    }

    /** A query of its own, which spares all other ranges a column. Empty where the writer records no time of the source's. */
    Optional<Sql> lagOf(Piece newest) {
        CdcTable table = key.table();
        return table.arrivedAt()
                .flatMap(arrived -> table.changedAt()
                        .map(changed -> Sql.of(
                                "SELECT toInt64(assumeNotNull(? - ?)) AS _steward_lag FROM ? WHERE ? AND ? = ? AND ? > 0 LIMIT 1",
                                arrived,
                                changed,
                                table.name(),
                                newest.slice(),
                                arrived,
                                newest.arrived(),
                                changed)));
    }

    private Sql rowsOf(Sql slice) {
        CdcTable table = key.table();
        Sql arrived = table.arrivedAt().orElse(Sql.of("0"));
        return Sql.of(
                """
                SELECT ? AS _steward_partition, toString(_partition_id) AS _steward_id, ? AS _steward_label, count() AS _steward_rows,
                  ifNull(max(?), 0) AS _steward_arrived
                FROM ? WHERE ? GROUP BY _partition_id""",
                PARTITION,
                Sql.of(table.partitionKey().isEmpty() ? "'all'" : "toString(any(_partition_value))"),
                arrived,
                table.name(),
                slice);
    }

    /** Goes through the rows of each key that has several, or a delete; {@code nth} counts those in one partition. */
    private Sql surplusOf(Sql slice) {
        CdcTable table = key.table();
        return Sql.of(
                """
                SELECT place, '', '', 0, countIf(nth > 1), countIf(nth = 1 AND place != home), countIf(nth = 1 AND place = home AND deleted),
                  countIf(nth = 1 AND place = home AND spans), 0
                FROM (SELECT _steward_places AS places, bitShiftRight(_steward_winner, 1) AS home, bitAnd(_steward_winner, 1) AS deleted,
                    arrayMin(places) != arrayMax(places) AS spans
                  FROM (SELECT groupArray(?) AS _steward_places, argMax(bitOr(bitShiftLeft(?, 1), ?), ?) AS _steward_winner FROM ? GROUP BY ?))
                ARRAY JOIN places AS place, arrayEnumerateUniq(places) AS nth GROUP BY place""",
                PARTITION,
                PARTITION,
                table.isDeleted(),
                key.rank(),
                repeatedOr(table.isDeleted(), slice),
                key.list());
    }
}
