package dev.steward.schema;

import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The TTLs of a table, or of a materialized view's inner table. */
public final class Ttls {
    private static final Set<String> ENDINGS = Set.of("SETTINGS", "COMMENT", "DEFINER", "SQL");
    private static final Set<String> ACTIONS = Set.of("DELETE", "TO", "RECOMPRESS", "GROUP", "WHERE");

    /**
     * One rule of a table's TTL that takes rows away.
     *
     * @param condition its WHERE; empty if it has none
     * @param groupKeys its GROUP BY; empty if it deletes the rows
     */
    public record Rule(String time, String condition, List<String> groupKeys) {
        public boolean rollsUp() {
            return !groupKeys.isEmpty();
        }
    }

    private Ttls() {}

    /** Returns the rules that remove rows. Rules that only move or recompress parts are left out. */
    public static List<Rule> removing(String clause) {
        var tokens = new TokenSequence("(" + clause + ")");
        var rules = new ArrayList<Rule>();
        boolean inKeys = false;
        boolean inAssignments = false;
        for (TokenSequence.Span piece : tokens.arguments(0)) {
            // Commas also separate the keys and assignments of a GROUP BY, so a comma does not always start a new rule.
            boolean continues =
                    inKeys || (inAssignments && tokens.get(piece.from() + 1).is("="));
            int action = Keywords.find(tokens, ACTIONS, piece.from(), piece.to());
            int set = Keywords.find(tokens, Set.of("SET"), piece.from(), piece.to());
            boolean assigns = set < piece.to();
            if (inKeys) {
                Rule last = rules.remove(rules.size() - 1);
                List<String> keys = Stream.concat(last.groupKeys.stream(), Stream.of(tokens.text(piece.from(), set)))
                        .toList();
                rules.add(new Rule(last.time, last.condition, keys));
            }
            boolean groups = continues || tokens.get(action).is("GROUP");
            inKeys = (inKeys || tokens.get(action).is("GROUP")) && !assigns;
            inAssignments = groups && !inKeys;
            if (!continues && !tokens.get(action).isAny("TO", "RECOMPRESS")) {
                int where = Keywords.find(tokens, Set.of("WHERE"), piece.from(), piece.to());
                rules.add(new Rule(
                        tokens.text(piece.from(), action),
                        tokens.text(where + 1, piece.to()),
                        groups ? List.of(tokens.text(action + 2, set)) : List.of()));
            }
        }
        return rules;
    }

    /** Whether a TTL may change the values of a row, and not only delete it. */
    public static boolean changeValuesOf(Definition table) {
        return removing(table.clause("TTL")).stream().anyMatch(Rule::rollsUp)
                || ParsedDefinition.of(table).columns().values().stream()
                        .anyMatch(column -> !column.ttl().isEmpty());
    }

    public static boolean anyIn(Definition definition) {
        return definition.body().contains("TTL") && !without(definition).equals(definition);
    }

    /** Removes the table's TTL and the TTLs of its columns. */
    public static Definition without(Definition definition) {
        var tokens = new TokenSequence(definition.body());
        var cuts = new HashMap<TokenSequence.Span, String>();
        int end = cut(tokens, new TokenSequence.Span(0, tokens.size()), cuts);
        IntStream.range(0, end)
                .filter(at -> tokens.get(at).is("("))
                .limit(1)
                .boxed()
                .flatMap(open -> tokens.arguments(open).stream())
                .filter(entry -> !ParsedDefinition.opensExtra(tokens.get(entry.from())))
                .forEach(column -> cut(tokens, column, cuts));
        return definition.withBody(tokens.with(cuts));
    }

    /** Returns where a view's query begins, or else the end. */
    private static int cut(TokenSequence tokens, TokenSequence.Span span, Map<TokenSequence.Span, String> cuts) {
        int end = Keywords.find(tokens, Set.of("AS"), span.from(), span.to());
        int start = Keywords.find(tokens, Set.of("TTL"), span.from(), end);
        while (start < end) {
            int after = Keywords.find(tokens, ENDINGS, start, end);
            cuts.put(new TokenSequence.Span(start, after), "");
            start = Keywords.find(tokens, Set.of("TTL"), after, end);
        }
        return end;
    }
}
