package dev.steward.schema;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adjusts definitions that a server shows in a form that its own CREATE rejects or treats differently. */
public final class CreatableForm {
    /**
     * Without this setting, newer servers refuse to create an AggregatingMergeTree with a plain column outside its key,
     * although they load an existing one.
     */
    public static final String ALLOW_DIMENSIONS = "allow_dimensions_outside_sorting_key";

    private static final Set<String> AFTER_EMPTY = Set.of("DEFINER", "SQL", "COMMENT", "AS");

    private CreatableForm() {}

    /** Makes the adjustments that every server needs. */
    static Definition of(Definition definition) {

        return definition.kind() == ObjectKind.MATERIALIZED_VIEW && definition.appendsOnRefresh()
                ? waitingForSchedule(definition)
                : withoutColumnsOfAlias(definition);
    }

    /** Adds {@link #ALLOW_DIMENSIONS} if this server may need it. */
    public static Definition forServer(Definition definition, Session session) {
        if (!definition.body().contains("AggregatingMergeTree") || !hasDimensions(definition)) {
            return definition;
        }
        Sql refuses =
                Sql.of("SELECT 1 FROM system.merge_tree_settings WHERE name = ? AND value = '0'", ALLOW_DIMENSIONS);
        return session.exists(refuses) ? TableSettings.with(definition, ALLOW_DIMENSIONS, "1") : definition;
    }

    private static boolean hasDimensions(Definition table) {
        ParsedDefinition parsed = ParsedDefinition.of(table);
        List<String> key = parsed.keyOf("ORDER BY").stream()
                .map(expression -> Tokenizer.significant(expression))
                .filter(tokens -> tokens.size() == 1)
                .map(tokens -> tokens.get(0).value())
                .toList();
        return TableEngine.of(table).plainName().equals("AggregatingMergeTree")
                && !parsed.settings().containsKey(ALLOW_DIMENSIONS)
                && parsed.columns().entrySet().stream()
                        .anyMatch(column -> column.getValue().stored()
                                && !column.getValue().type().contains("AggregateFunction(")
                                && !key.contains(column.getKey()));
    }

    /**
     * An Alias table shows the columns of its target, but its CREATE may not list columns. Other definitions are
     * unchanged.
     */
    public static Definition withoutColumnsOfAlias(Definition table) {
        if (!table.body().contains("Alias") || !table.engine().equals("Alias")) {
            return table;
        }
        var tokens = new TokenSequence(table.body());
        return tokens.get(0).is("(")
                ? table.withBody(tokens.with(Map.of(new TokenSequence.Span(0, tokens.skip(0)), "")))
                : table;
    }

    /** Adds EMPTY, because the view would otherwise append a batch as soon as it is created. */
    private static Definition waitingForSchedule(Definition view) {
        var tokens = new TokenSequence(view.body());
        int at = Keywords.find(tokens, AFTER_EMPTY, 0, tokens.size());
        return tokens.get(at - 1).is("EMPTY")
                ? view
                : view.withBody(tokens.with(Map.of(new TokenSequence.Span(at, at), "\nEMPTY")));
    }
}
