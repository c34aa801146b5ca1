package dev.steward.rows;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the TTLs of a definition would remove from a table's rows, if they applied now.
 *
 * @param rows the number of rows that would be deleted or rolled up
 * @param values by column, the number of values that would be reset in the remaining rows. Values that are already at
 *     their default do not count.
 */
public record Expiry(long rows, Map<String, Long> values) {
    public static final Expiry NONE = new Expiry(0, Map.of());

    /** The table must have the definition's columns. If it has TTLs of its own, they must be stopped. */
    public static Expiry in(TableName table, Definition definition, Session session) {
        if (!Ttls.anyIn(definition)) {
            return NONE;
        }
        Sql gone = conditionOf(definition, rule -> true);
        var counts = new ArrayList<>(List.of(Sql.of("toInt64(countIf(?)) AS steward_0", gone)));
        var columns = new ArrayList<String>();
        Rows.columnsOf(definition).forEach((name, column) -> {
            if (!column.ttl().isEmpty()) {
                columns.add(name);
                Sql blank = blankOf(column);
                counts.add(Sql.of(
                        "toInt64(countIf(NOT (?) AND ? AND toString(tuple(?)) != toString(tuple(?)))) AS ?",
                        gone,
                        hasPassed(column.ttl()),
                        Sql.name(name),
                        blank,
                        Sql.name("steward_" + columns.size())));
            }
        });
        return LosslessSettings.reading(session)
                .list(Sql.of("SELECT ? FROM ?", Sql.join(", ", counts), table), row -> {
                    var values = new TreeMap<String, Long>();
                    IntStream.range(0, columns.size())
                            .forEach(at -> values.put(columns.get(at), row.number("steward_" + (at + 1))));
                    values.values().removeIf(count -> count == 0);
                    return new Expiry(row.number("steward_0"), values);
                })
                .get(0);
    }

    /** True for the rows that these rules of the table's TTL would delete or roll up now. */
    public static Sql conditionOf(Definition definition, Predicate<Ttls.Rule> chosen) {
        var conditions = new ArrayList<>(List.of(Sql.of("0")));
        for (Ttls.Rule rule : Ttls.removing(ParsedDefinition.of(definition).clause("TTL"))) {
            if (chosen.test(rule)) {
                Sql where = Sql.foreign(rule.condition().isEmpty() ? "1" : rule.condition());
                conditions.add(Sql.of("ifNull(? AND (?), 0)", hasPassed(rule.time()), where));
            }
        }
        return Sql.join(" OR ", conditions);
    }

    /** The value that a column has where none was inserted, or where its TTL has removed it. */
    public static Sql blankOf(ParsedDefinition.Column column) {
        return column.computed()
                ? Sql.of("CAST((?), ?)", Sql.foreign(column.expression()), column.type())
                : Sql.of("defaultValueOfTypeName(?)", column.type());
    }

    public boolean isNone() {
        return equals(NONE);
    }

    /** For example "1,000 rows and 20 values of the column note". */
    public String inWords() {
        return Stream.concat(
                        Stream.of(Amounts.count(rows, "row")).filter(any -> rows > 0),
                        values.entrySet().stream()
                                .map(column -> Amounts.count(column.getValue(), "value") + " of the column "
                                        + column.getKey()))
                .collect(joining(" and "));
    }

    /** The server treats a TTL time of zero as "never". */
    public static Sql hasPassed(String time) {
        return Sql.of("(toInt64(toDateTime64((?), 0)) BETWEEN 1 AND toInt64(now()))", Sql.foreign(time));
    }
}
