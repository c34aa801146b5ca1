package dev.steward.rows;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Asks about the rows of many tables in a few requests, because a round trip to a distant server takes longer than a small table does. */
public final class ManyTables {
    /** A query that scans tables takes at most this many tables or partitions. */
    public static final int SCANNED_AT_ONCE = 100;

    /** This many names fit into a query even under the server's default limit on its length. */
    private static final int LISTED_AT_ONCE = 500;

    private ManyTables() {}

    /** The partitions with rows of each table. Empty if the user may not read {@code system.parts}. */
    public static Optional<Map<TableName, List<Partition>>> partitions(Collection<TableName> tables, Session session) {
        return ServerFailure.unlessDenied(() -> listing(tables, List.of(), among -> Partition.where(among, session)));
    }

    /** As {@link #partitions}, but it may leave out the partitions with other IDs. */
    public static Map<TableName, List<Partition>> partitions(
            Collection<TableName> tables, Collection<String> ids, Session session) {
        Sql chosen = Sql.of("replaceRegexpOne(partition_id, '^patch-[0-9a-fA-F]+-', '') IN ?", List.copyOf(ids));
        return listing(tables, List.of(), among -> Partition.where(Sql.of("? AND ?", among, chosen), session));
    }

    /** For each table that has no unfinished mutation, a number that changes when it gets a new mutation. */
    public static Map<TableName, Long> finishedMutations(Collection<TableName> tables, Session session) {
        String query = """
    SELECT database, table, if(min(is_done), toInt64(bitShiftRight(groupBitXor(cityHash64(mutation_id)), 1)), -1) AS mark
    FROM system.mutations WHERE ? GROUP BY database, table""";
        Map<TableName, Long> marks =
                listing(tables, 0L, among -> byTable(Sql.of(query, among), row -> row.number("mark"), session));
        marks.values().removeIf(mark -> mark < 0);
        return marks;
    }

    /** The {@link Rows#signature} of each of these MergeTree tables. */
    public static Map<TableName, String> signatures(Collection<TableName> tables, Session session) {
        String query = """
    SELECT database, table, concat(toString(sum(inserted)), '/', toString(max(mutated))) AS mark FROM (
     SELECT database, table, max(max_block_number + 1) AS inserted, maxIf(data_version, data_version != min_block_number) AS mutated
     FROM system.parts WHERE ? AND active GROUP BY database, table, partition_id)
    GROUP BY database, table""";
        return listing(tables, "0/0", among -> byTable(Sql.of(query, among), row -> row.string("mark"), session));
    }

    /** The {@link Rows#computedOnReading} columns of each of these MergeTree tables. */
    public static Map<TableName, List<String>> computedOnReading(Map<TableName, Definition> tables, Session session) {
        var computed = new HashMap<TableName, List<String>>();
        tables.forEach((table, definition) ->
                computed.put(table, Rows.columnsWhere(definition, ParsedDefinition.Column::computed)));
        String query = """
    SELECT database, table, arrayStringConcat(arrayFilter((stored, times) -> times = parts, counts.1, counts.2), '\\0') AS columns
    FROM (SELECT database, table, sumMap([column], [toUInt64(1)]) AS counts, uniqExact(name) AS parts
     FROM system.parts_columns WHERE ? AND active GROUP BY database, table)""";
        List<TableName> asked = computed.entrySet().stream()
                .filter(table -> !table.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        Function<Row, List<String>> names = row -> List.of(row.string("columns").split("\0", -1));
        Map<TableName, List<String>> inAllParts = ServerFailure.unlessDenied(() ->
                        listing(asked, List.<String>of(), among -> byTable(Sql.of(query, among), names, session)))
                .orElse(Map.of());
        computed.replaceAll((table, columns) -> columns.stream()
                .filter(not(inAllParts.getOrDefault(table, List.of())::contains))
                .toList());
        return computed;
    }

    /** The {@link Rows#count} of each table, in one query. */
    public static Map<TableName, Long> counts(Collection<TableName> tables, Session session) {
        Map<TableName, Sql> queries = tables.stream()
                .collect(toMap(
                        table -> table, table -> Sql.of("SELECT toInt64(count()) AS steward_rows FROM ?", table)));
        var counts = new HashMap<TableName, Long>();
        session.patiently()
                .listEach(queries, row -> row.number("steward_rows"))
                .forEach((table, rows) -> rows.forEach(count -> counts.put(table, count)));
        return counts;
    }

    /** The condition that the reading gets may let other tables of a system table pass too. Tables that it does not find get the default. */
    private static <V> Map<TableName, V> listing(
            Collection<TableName> tables, V absent, Function<Sql, Map<TableName, V>> reading) {
        List<TableName> all = tables.stream().distinct().sorted().toList();
        var results = new HashMap<TableName, V>();
        for (int start = 0; start < all.size(); start += LISTED_AT_ONCE) {
            List<TableName> some = all.subList(start, Math.min(all.size(), start + LISTED_AT_ONCE));
            Map<TableName, V> found = reading.apply(Sql.of(
                    "database IN ? AND table IN ?",
                    some.stream().map(TableName::database).distinct().toList(),
                    some.stream().map(TableName::table).distinct().toList()));
            some.forEach(table -> results.put(table, found.getOrDefault(table, absent)));
        }
        return results;
    }

    private static <V> Map<TableName, V> byTable(Sql query, Function<Row, V> value, Session session) {
        return session.map(query, row -> row.table("table"), value);
    }
}
