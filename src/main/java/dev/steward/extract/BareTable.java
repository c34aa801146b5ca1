package dev.steward.extract;

import static java.util.stream.Collectors.joining;

import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Quote;
import java.util.Collection;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A table reduced to what its rows need. It refers to no other object, has no TTL, and loses no rows in merges. */
public final class BareTable {
    /** The files of a part cannot be read under other values of these. */
    private static final Set<String> LAYOUT_SETTINGS = Set.of(
            "index_granularity",
            "index_granularity_bytes",
            "enable_mixed_granularity_parts",
            "allow_experimental_reverse_key",
            "allow_floating_point_partition_key");

    private BareTable() {}

    public static Definition of(Definition table) {
        return of(table, UnaryOperator.identity(), Set.of());
    }

    /** With the DEFAULTs that fill the columns which older parts lack. */
    public static Definition withDefaults(Definition table) {
        return of(table, UnaryOperator.identity(), Rows.columnsWhere(table, ParsedDefinition.Column::computed));
    }

    /** With other names for some columns, and with the DEFAULT of some. The server never renames a column of a key, so the keys stay as they are. */
    static Definition of(Definition table, UnaryOperator<String> names, Collection<String> withDefaults) {
        ParsedDefinition parsed = ParsedDefinition.of(table);
        var body = new StringBuilder(" (" + columnsOf(table, names, withDefaults) + ") ENGINE = MergeTree");
        if (!table.isMergeTree()) {
            body.append(" ORDER BY tuple()");
        } else {
            Stream.of("PARTITION BY", "PRIMARY KEY", "ORDER BY")
                    .filter(clause -> !parsed.clause(clause).isEmpty())
                    .forEach(clause ->
                            body.append(" ").append(clause).append(" ").append(parsed.clause(clause)));
            body.append(" SETTINGS allow_nullable_key = 1");
            parsed.settings()
                    .forEach((name, value) ->
                            body.append(LAYOUT_SETTINGS.contains(name) ? ", " + name + " = " + value : ""));
        }
        return new Definition(ObjectKind.TABLE, table.name(), null, body.toString());
    }

    /** The stored columns, with only their names and types. */
    static String columnsOf(Definition table) {
        return columnsOf(table, UnaryOperator.identity(), Set.of());
    }

    private static String columnsOf(Definition table, UnaryOperator<String> names, Collection<String> withDefaults) {
        return Rows.columnsOf(table).entrySet().stream()
                .filter(column -> column.getValue().stored())
                .map(column -> Quote.name(names.apply(column.getKey())) + " "
                        + column.getValue().type()
                        + (withDefaults.contains(column.getKey())
                                ? " DEFAULT " + column.getValue().expression()
                                : ""))
                .collect(joining(", "));
    }
}
