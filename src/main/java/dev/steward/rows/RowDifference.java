package dev.steward.rows;

import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ReplaySettings;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rows of one table minus the rows of other tables. Duplicates count: three equal rows minus one leaves two. Parts
 * that both sides share are not read. The server sorts the rest one partition at a time, on disk if necessary.
 */
public final class RowDifference {
    private static final Map<String, String> BOUNDED = Map.of(
            "max_bytes_before_external_sort", "500000000",
            "max_bytes_before_external_group_by", "500000000");

    private final Session session;
    private final Sql columns;
    private final Sql hash;
    private final boolean orderMatters;
    private final List<Sides> differing = new ArrayList<>();
    private long surplus;

    /** Each side is the SQL that follows FROM. The position gives the order in which the rows were inserted. */
    private record Sides(Optional<Sql> rows, Sql position, List<Sql> subtracted) {}

    /**
     * Compares tables that have the columns of this definition.
     *
     * @param partitions the partitions to compare; empty for all
     */
    public RowDifference(
            TableName table, Definition definition, List<String> partitions, List<TableName> others, Session session) {
        this(table, definition, partitions, others, List.of(), session);
    }

    /** Rows that differ only in the ignored columns count as equal. */
    public RowDifference(
            TableName table,
            Definition definition,
            List<String> partitions,
            List<TableName> others,
            List<String> ignored,
            Session session) {
        this.session = sessionFor(session);
        columns = Sql.names(Rows.storedColumns(definition));
        orderMatters = Rows.areMerged(definition);
        boolean inParts = TableEngine.of(definition).isMergeTree();
        Stream<String> unstable =
                others.stream().flatMap(other -> Rows.computedOnReading(other, definition, session).stream());
        hash = hashOf(
                definition, inParts ? Stream.concat(ignored.stream(), unstable).toList() : ignored);
        if (!inParts) {
            add(new Sides(
                    Optional.of(Sql.of("?", table)),
                    Sql.of("0"),
                    others.stream().map(other -> Sql.of("?", other)).toList()));
            return;
        }
        PartList own = PartList.of(table, partitions, session).withoutPatches();
        var unmatched = new LinkedHashMap<TableName, PartList>();
        for (TableName other : others) {
            PartList theirs = PartList.of(other, partitions, session);
            unmatched.put(other, theirs.minus(own));
            own = own.minus(theirs);
        }
        PartList rest = own;
        Stream.concat(Stream.of(rest), unmatched.values().stream())
                .flatMap(parts -> parts.partitions().stream())
                .distinct()
                .forEach(partition -> add(sidesOf(partition, table, rest, unmatched)));
    }

    /** Counts the rows of the first table that the second table has too, by this hash of a row. */
    public static long inBoth(TableName table, TableName other, Sql hash, Sql filter, Session session) {
        Sql query = Sql.of("""
                SELECT toInt64(sum(least(own, theirs))) AS shared FROM (
                    SELECT countIf(steward_own) AS own, countIf(NOT steward_own) AS theirs FROM (
                        SELECT ? AS steward_hash, true AS steward_own FROM ?? UNION ALL SELECT ?, false FROM ??)
                    GROUP BY steward_hash)""", hash, table, filter, hash, other, filter);
        return sessionFor(session).number(query);
    }

    /** Inserts the given columns of the differing rows into a table, without deduplication. */
    public void copyInto(TableName table, List<String> wanted) {
        Sql names = Sql.names(wanted);
        for (Sql query : queries()) {
            LosslessSettings.writing(session)
                    .execute(Sql.of("INSERT INTO ? (?)\nSELECT ? FROM (?)", table, names, names, query));
        }
    }

    public long count() {
        return queries().stream()
                .mapToLong(query -> session.number(Sql.of("SELECT toInt64(count()) AS rows FROM (?)", query)))
                .sum();
    }

    /** The queries that together select the differing rows, with their stored columns. */
    public List<Sql> queries() {
        return differing.stream()
                .filter(sides -> sides.rows.isPresent())
                .map(sides -> sides.subtracted.isEmpty()
                        ? Sql.of("SELECT ? FROM ?", columns, sides.rows.orElseThrow())
                        : Sql.of(
                                """
                                SELECT ? FROM (
                                    SELECT *, sum(steward_sign) OVER (PARTITION BY steward_hash ORDER BY steward_sign, steward_position ROWS UNBOUNDED PRECEDING) AS steward_excess
                                    FROM (?))
                                WHERE steward_sign = 1 AND steward_excess > 0?""",
                                columns,
                                bothSides(sides),
                                Sql.of(orderMatters ? " ORDER BY steward_position" : "")))
                .toList();
    }

    /** Whether the table has every row of the other tables. Inserts into the table may continue during the check. */
    public boolean hasAllOfTheOthers() {
        return differing.stream()
                .noneMatch(sides -> session.exists(Sql.of(
                        "SELECT 1 FROM (?) GROUP BY steward_hash HAVING sum(steward_sign) < 0 LIMIT 1",
                        bothSides(sides))));
    }

    /** How many more rows the table has than the others. If the difference is larger, the table lacks some of their rows. */
    public long surplus() {
        return surplus;
    }

    /** Most partitions are equal on both sides. One scan finds that out, and saves the sort. */
    private void add(Sides sides) {
        List<Long> sums = session.list(
                        Sql.of(
                                "SELECT toInt64(sum(steward_sign)) AS rows, toInt64(sum(toInt64(cityHash64(steward_hash)) * steward_sign)) AS hashes FROM (?)",
                                bothSides(sides)),
                        row -> List.of(row.number("rows"), row.number("hashes")))
                .get(0);
        surplus += sums.get(0);
        if (!sums.equals(List.of(0L, 0L))) {
            differing.add(sides);
        }
    }

    private Sql bothSides(Sides sides) {
        String side = "SELECT ?, ? AS steward_hash, toInt8(?) AS steward_sign, toUInt64(?) AS steward_position FROM ?";
        return Sql.join(
                " UNION ALL ",
                Stream.concat(
                                sides.rows.stream().map(rows -> Sql.of(side, columns, hash, 1, sides.position, rows)),
                                sides.subtracted.stream().map(rows -> Sql.of(side, columns, hash, -1, 0, rows)))
                        .toList());
    }

    private static Session sessionFor(Session session) {
        return ReplaySettings.applyTo(LosslessSettings.readingInOrder(session)).preferring(BOUNDED);
    }

    /** The queries name the parts, so merges must be stopped in all these tables. */
    private static Sides sidesOf(String partition, TableName table, PartList own, Map<TableName, PartList> others) {
        Function<PartList, List<String>> within =
                parts -> parts.where(part -> part.partition().equals(partition)).names();
        List<String> names = within.apply(own);
        return new Sides(
                rowsIn(table, names),
                Sql.of("bitShiftLeft(toUInt64(indexOf([?], _part)), 40) + _part_offset", Sql.join(", ", names)),
                others.entrySet().stream()
                        .flatMap(other -> rowsIn(other.getKey(), within.apply(other.getValue())).stream())
                        .toList());
    }

    private static Optional<Sql> rowsIn(TableName table, List<String> parts) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(Sql.of("? WHERE _part IN ?", table, parts));
    }

    /** The hash by which rows are compared. */
    public static Sql hashOf(Definition definition) {
        return hashOf(definition, List.of());
    }

    public static Sql hashOf(Definition definition, List<String> excluded) {
        Map<String, String> types = Rows.storedTypes(definition);
        excluded.forEach(types::remove);
        var values = new ArrayList<>(List.of(Sql.of("0")));
        types.forEach((column, type) -> values.add(RowChecksum.identityOf(column, type)));
        return Sql.of("sipHash128(?)", Sql.join(", ", values));
    }
}
