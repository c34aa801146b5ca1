package dev.steward.rows;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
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
 * The rows of one table that other tables do not account for. Equal rows count: three of them less one leave two. Parts that
 * both sides share are not read, and the server sorts the rest on disk if it must, one partition at a time.
 */
public final class RowDifference {
    private static final Map<String, String> BOUNDED = Map.of(
            "max_bytes_before_external_sort", "500000000",
            "max_bytes_before_external_group_by", "500000000",
            "empty_result_for_aggregation_by_empty_set", "0");

    private final Session session;
    private final Sql columns;
    private final Sql hash;
    private final boolean orderMatters;
    private final List<Piece> pieces = new ArrayList<>();
    private long surplus;

    /** Each side is what follows FROM. The position says in which order the rows were inserted. */
    private record Piece(Optional<Sql> rows, Sql position, List<Sql> accounted) {}

    /**
     * Compares tables that have the columns of this definition.
     *
     * @param partitions of the first table; none for all
     */
    public RowDifference(
            TableName table, Definition definition, List<String> partitions, List<TableName> others, Session session) {
        this.session = sessionFor(session);
        columns = Sql.names(Rows.storedColumns(definition));
        orderMatters = Rows.areMerged(definition);
        boolean inParts = TableEngine.of(definition).isMergeTree();
        hash = hashOf(
                definition,
                others.stream()
                        .filter(other -> inParts)
                        .flatMap(other -> Rows.computedOnReading(other, definition, session).stream())
                        .toList());
        if (!inParts) {
            add(new Piece(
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
                .forEach(partition -> add(pieceOf(partition, table, rest, unmatched)));
    }

    /** How many rows of the first table the second has too. */
    public static long inBoth(TableName table, TableName other, Definition definition, Sql filter, Session session) {
        Sql hash = hashOf(definition);
        Sql query = Sql.of("""
                SELECT toInt64(sum(least(own, theirs))) AS shared FROM (
                    SELECT countIf(steward_own) AS own, countIf(NOT steward_own) AS theirs FROM (
                        SELECT ? AS steward_hash, true AS steward_own FROM ?? UNION ALL SELECT ?, false FROM ??)
                    GROUP BY steward_hash)""", hash, table, filter, hash, other, filter);
        return sessionFor(session).list(query, row -> row.number("shared")).get(0);
    }

    /** Inserts these columns of the rows, one for one. */
    public void copyInto(TableName table, List<String> wanted) {
        queries()
                .forEach(query -> LosslessSettings.writing(session)
                        .execute(Sql.of(
                                "INSERT INTO ? (?)\nSELECT ? FROM (?)",
                                table,
                                Sql.names(wanted),
                                Sql.names(wanted),
                                query)));
    }

    public long count() {
        return queries().stream()
                .mapToLong(query -> session.list(
                                Sql.of("SELECT toInt64(count()) AS rows FROM (?)", query), row -> row.number("rows"))
                        .get(0))
                .sum();
    }

    /** Together they give the rows, with the stored columns. */
    public List<Sql> queries() {
        return pieces.stream()
                .filter(piece -> piece.rows.isPresent())
                .map(piece -> piece.accounted.isEmpty()
                        ? Sql.of("SELECT ? FROM ?", columns, piece.rows.orElseThrow())
                        : Sql.of(
                                """
                                SELECT ? FROM (
                                    SELECT *, sum(steward_sign) OVER (PARTITION BY steward_hash ORDER BY steward_sign, steward_position ROWS UNBOUNDED PRECEDING) AS steward_excess
                                    FROM (?))
                                WHERE steward_sign = 1 AND steward_excess > 0?""",
                                columns,
                                bothSides(piece),
                                Sql.of(orderMatters ? " ORDER BY steward_position" : "")))
                .toList();
    }

    /** Whether the table has every row of the others. It may be written to meanwhile. */
    public boolean hasAllOfTheOthers() {
        return pieces.stream()
                .allMatch(piece -> session.first(
                                Sql.of(
                                        "SELECT 1 FROM (?) GROUP BY steward_hash HAVING sum(steward_sign) < 0 LIMIT 1",
                                        bothSides(piece)),
                                row -> true)
                        .isEmpty());
    }

    /** How many more rows the table has than the others. If the difference is larger, the table lacks some of their rows. */
    public long surplus() {
        return surplus;
    }

    /** One scan shows where the sides are equal, as most are, and spares the sort. */
    private void add(Piece piece) {
        List<Long> sums = session.list(
                        Sql.of(
                                "SELECT toInt64(sum(steward_sign)) AS rows, toInt64(sum(toInt64(cityHash64(steward_hash)) * steward_sign)) AS hashes FROM (?)",
                                bothSides(piece)),
                        row -> List.of(row.number("rows"), row.number("hashes")))
                .get(0);
        surplus += sums.get(0);
        if (!sums.equals(List.of(0L, 0L))) {
            pieces.add(piece);
        }
    }

    private Sql bothSides(Piece piece) {
        String side = "SELECT ?, ? AS steward_hash, toInt8(?) AS steward_sign, toUInt64(?) AS steward_position FROM ?";
        return Sql.join(
                " UNION ALL ",
                Stream.concat(
                                piece.rows.stream().map(rows -> Sql.of(side, columns, hash, 1, piece.position, rows)),
                                piece.accounted.stream().map(rows -> Sql.of(side, columns, hash, -1, 0, rows)))
                        .toList());
    }

    private static Session sessionFor(Session session) {
        return ReplaySettings.applyTo(LosslessSettings.readingInOrder(session)).preferring(BOUNDED);
    }

    /** The parts are named, so none of these tables may merge meanwhile. */
    private static Piece pieceOf(String partition, TableName table, PartList own, Map<TableName, PartList> others) {
        Function<PartList, List<String>> within =
                parts -> parts.where(part -> part.partition().equals(partition)).names();
        List<String> names = within.apply(own);
        return new Piece(
                rowsIn(table, names),
                Sql.of("bitShiftLeft(toUInt64(indexOf([?], _part)), 40) + _part_offset", Sql.join(", ", names)),
                others.entrySet().stream()
                        .flatMap(other -> rowsIn(other.getKey(), within.apply(other.getValue())).stream())
                        .toList());
    }

    private static Optional<Sql> rowsIn(TableName table, List<String> parts) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(Sql.of("? WHERE _part IN ?", table, parts));
    }

    /** The expression by which rows are told apart. */
    public static Sql hashOf(Definition definition) {
        return hashOf(definition, List.of());
    }

    private static Sql hashOf(Definition definition, List<String> unsteady) {
        Map<String, ParsedDefinition.Column> columns =
                ParsedDefinition.of(definition).columns();
        return Sql.of(
                "sipHash128(?)",
                Sql.join(
                        ", ",
                        Stream.concat(
                                        Stream.of(Sql.of("0")),
                                        Rows.storedColumns(definition).stream()
                                                .filter(column -> !unsteady.contains(column))
                                                .map(column -> RowChecksum.identityOf(
                                                        column,
                                                        requireNonNull(columns.get(column))
                                                                .type())))
                                .toList()));
    }
}
