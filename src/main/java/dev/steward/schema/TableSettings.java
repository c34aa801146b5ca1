package dev.steward.schema;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.TokenSequence;
import java.util.Map;
import java.util.Set;

/** Changes the SETTINGS of a MergeTree table, or of a materialized view's inner table. */
public final class TableSettings {
    private static final Set<String> AFTER = Set.of("COMMENT", "DEFINER", "SQL", "AS");

    /** A table merges no parts while this setting is 0. Unlike SYSTEM STOP MERGES, it survives a restart. */
    public static final String MERGE_LIMIT = "max_bytes_to_merge_at_max_space_in_pool";

    private TableSettings() {}

    /**
     * Adds a setting, or replaces its value.
     *
     * @param value SQL text, so a string needs its quotes
     */
    public static Definition with(Definition table, String name, String value) {
        Map<String, String> settings = ParsedDefinition.of(table).settings();
        settings.put(name, value);
        return replaced(table, settings);
    }

    public static Definition without(Definition table, String name) {
        Map<String, String> settings = ParsedDefinition.of(table).settings();
        return settings.remove(name) == null ? table : replaced(table, settings);
    }

    public static Definition replaced(Definition table, Map<String, String> settings) {
        var tokens = new TokenSequence(table.body());
        int start = -1;
        int end = Keywords.find(tokens, AFTER, 0, tokens.size());
        for (int at = 0; at < end; at = tokens.skip(at)) {
            start = tokens.get(at).text().equals("SETTINGS") && Keywords.isAt(tokens, at) ? at : start;
        }
        String clause = settings.isEmpty()
                ? ""
                : settings.entrySet().stream()
                        .map(setting -> setting.getKey() + " = " + setting.getValue())
                        .collect(joining(", ", start < 0 ? "\nSETTINGS " : "SETTINGS ", ""));
        return start < 0 && settings.isEmpty()
                ? table
                : table.withBody(tokens.with(Map.of(new TokenSequence.Span(start < 0 ? end : start, end), clause)));
    }
}
