package dev.steward.schema;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A server shows some definitions in a form that its own CREATE does not take, or takes to mean more. */
public final class CreatableForm {
    /** Without it, newer servers create no AggregatingMergeTree that has a plain column outside its key. They do load one. */
    public static final String ALLOW_DIMENSIONS = "allow_dimensions_outside_sorting_key";

    private static final Set<String> AFTER_EMPTY = Set.of("DEFINER", "SQL", "COMMENT", "AS");

    private CreatableForm() {}

    /** What every server needs. */
    static Definition of(Definition definition) {

        return definition.kind() == ObjectKind.MATERIALIZED_VIEW && definition.appendsOnRefresh()
                ? waitingForSchedule(definition)
                : withoutColumnsOfAlias(definition);
    }

    /** With {@link #ALLOW_DIMENSIONS}, if this server may need it. */
    public static Definition forServer(Definition definition, Session session) {
        if (!definition.body().contains("AggregatingMergeTree") || !hasDimensions(definition)) {
            return definition;
        }
        return session.first(
                        Sql.of(
                                "SELECT 1 FROM system.merge_tree_settings WHERE name = ? AND value = '0'",
                                ALLOW_DIMENSIONS),
                        row -> true)
                .map(known -> TableSettings.with(definition, ALLOW_DIMENSIONS, "1"))
                .orElse(definition);
    }

    private static boolean hasDimensions(Definition table) {
        ParsedDefinition anatomy = ParsedDefinition.of(table);
        List<String> key = anatomy.keyOf("ORDER BY").stream()
                .map(expression -> Tokenizer.significant(expression))
                .filter(tokens -> tokens.size() == 1)
                .map(tokens -> tokens.get(0).value())
                .toList();
        return TableEngine.of(table).plainName().equals("AggregatingMergeTree")
                && !anatomy.settings().containsKey(ALLOW_DIMENSIONS)
                && anatomy.columns().entrySet().stream()
                        .anyMatch(column -> column.getValue().stored()
                                && !column.getValue().type().contains("AggregateFunction(")
                                && !key.contains(column.getKey()));
    }

    /** An Alias table shows the columns of its target, and may not name any. Any other definition stays as it is. */
    public static Definition withoutColumnsOfAlias(Definition table) {
        if (!table.body().contains("Alias") || !table.engine().equals("Alias")) {
            return table;
        }
        var phrase = new TokenSequence(table.body());
        return phrase.get(0).is("(")
                ? table.withBody(phrase.with(Map.of(new TokenSequence.Span(0, phrase.skip(0)), "")))
                : table;
    }

    /** Without EMPTY it would append a batch at once. */
    private static Definition waitingForSchedule(Definition view) {
        var phrase = new TokenSequence(view.body());
        int at = 0;
        while (at < phrase.size() && !AFTER_EMPTY.contains(phrase.get(at).text())) {
            at = phrase.skip(at);
        }
        return phrase.get(at - 1).is("EMPTY")
                ? view
                : view.withBody(phrase.with(Map.of(new TokenSequence.Span(at, at), "\nEMPTY")));
    }
}
