package dev.steward.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A number of rows, and the sum of their hashes, which does not depend on their order. In a ReplacingMergeTree, only
 * the rows that win within their partitions count, so merges do not change the result.
 */
public record RowChecksum(long rows, long fingerprint) {
    /** Equal values of these types may be stored and hashed in more than one way. */
    private static final Pattern UNSTABLE = Pattern.compile("\\b(AggregateFunction|JSON|Object|Dynamic|QBit)\\b");

    private static final Pattern PLAIN = Pattern.compile(
            "((Array|LowCardinality)\\()*(U?Int\\d+|Float\\d+|String|Bool|Date(32)?|(DateTime(64)?|Decimal|FixedString|Enum\\d+)(\\([^()]*\\))?)\\)*");

    /** The columns that a fingerprint includes. There are none if merges may change the values. */
    public static List<String> hashable(Definition table) {
        if (Rows.areThinnedByMerges(table) && !Rows.areReplaced(table)) {
            return List.of();
        }
        return Rows.columnsWhere(
                table,
                column -> column.stored() && !UNSTABLE.matcher(column.type()).find());
    }

    /**
     * Computes the checksum of a table's rows on the server.
     *
     * @param filter a WHERE clause, or nothing
     */
    public static RowChecksum of(TableName name, Definition table, List<String> hashed, Sql filter, Session session) {
        return sessionFor(List.of(table), session)
                .list(Sql.of("SELECT ??", totalsOf(name, table, hashed), filter), RowChecksum::from)
                .get(0);
    }

    /** The expression that hashes these stored columns of a row, for comparing rows. */
    public static Sql hashOf(List<String> columns, Definition table) {
        Map<String, String> types = Rows.storedTypes(table);
        List<Sql> values = columns.stream()
                .map(name -> identityOf(name, requireNonNull(types.get(name))))
                .toList();
        return Sql.of("cityHash64?", values);
    }

    /** The rows of a MergeTree table to take checksums of. An empty list of partitions means all. */
    public record Scope(TableName name, Definition table, List<String> hashed, List<String> partitions) {}

    /** Computes checksums of several tables in one query. Each table's result is by partition ID, and lacks the partitions without rows. */
    public static Map<Scope, Map<String, RowChecksum>> byPartition(Collection<Scope> scopes, Session session) {
        Map<Scope, Sql> queries = scopes.stream()
                .collect(toMap(
                        scope -> scope,
                        scope -> Sql.of(
                                "SELECT toString(_partition_id) AS steward_partition, ?? GROUP BY _partition_id",
                                totalsOf(scope.name, scope.table, scope.hashed),
                                Partition.filterOf(scope.partitions))));
        var checksums = new HashMap<Scope, Map<String, RowChecksum>>();
        sessionFor(scopes.stream().map(Scope::table).toList(), session)
                .preferring(Map.of("max_rows_to_group_by", "0"))
                .listEach(queries, row -> Map.entry(row.string("steward_partition"), from(row)))
                .forEach((scope, found) ->
                        checksums.put(scope, found.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue))));
        return checksums;
    }

    /** The checksum of both sets of rows. Overflow is intended. */
    public RowChecksum plus(RowChecksum other) {
        return new RowChecksum(rows + other.rows, fingerprint + other.fingerprint);
    }

    private static Sql totalsOf(TableName name, Definition table, List<String> hashed) {
        return Sql.of(
                "toInt64(count()) AS steward_rows, toInt64(?) AS steward_sum FROM ??",
                sumOver(hashed, table),
                name,
                Sql.of(Rows.areReplaced(table) ? " FINAL" : ""));
    }

    private static RowChecksum from(Row row) {
        return new RowChecksum(row.number("steward_rows"), row.number("steward_sum"));
    }

    private static Session sessionFor(List<Definition> tables, Session session) {
        boolean shared = tables.stream().anyMatch(table -> TableEngine.of(table).family() == TableEngine.Family.SHARED);
        return LosslessSettings.reading(session)
                .preferring(Map.of(
                        "do_not_merge_across_partitions_select_final",
                        "1",
                        "select_sequential_consistency",
                        shared ? "1" : "0"));
    }

    /**
     * The expression to hash when comparing a column's values. JSON is hashed as text, because equal JSON values can be
     * stored in different ways.
     */
    public static Sql identityOf(String column, String type) {
        return UNSTABLE.matcher(type).find() ? Sql.of("toString(tuple(?))", Sql.name(column)) : valueOf(column, type);
    }

    /** A NULL would make the whole hash NULL, and some types cannot be hashed as they are. */
    private static Sql valueOf(String column, String type) {
        Sql value = Sql.name(column);
        if (PLAIN.matcher(type).matches()) {
            return value;
        }
        return PLAIN.matcher(type.replaceFirst("^(LowCardinality\\()?Nullable\\(", ""))
                        .matches()
                ? Sql.of("ifNull(cityHash64(?), 1)", value)
                : Sql.of("formatRow('RowBinary', tuple(?))", value);
    }

    /** The aggregate expression that gives the fingerprint of these columns. */
    static Sql sumOver(List<String> hashed, Definition table) {
        Map<String, ParsedDefinition.Column> columns = Rows.columnsOf(table);
        List<Sql> values = hashed.stream()
                .map(name -> valueOf(
                        name, columns.containsKey(name) ? columns.get(name).type() : ""))
                .toList();
        return hashed.isEmpty() ? Sql.of("0") : Sql.of("sum(cityHash64?)", values);
    }
}
