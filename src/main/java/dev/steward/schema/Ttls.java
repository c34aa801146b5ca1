package dev.steward.schema;

import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The TTLs of a table, or of a materialized view's inner table. */
public final class Ttls {
    private static final Set<String> ENDINGS = Set.of("SETTINGS", "COMMENT", "DEFINER", "SQL", "AS");
    private static final Set<String> ACTIONS = Set.of("DELETE", "TO", "RECOMPRESS", "GROUP", "WHERE");

    /**
     * One rule of a table's TTL that takes rows away.
     *
     * @param condition its WHERE; empty if it has none
     * @param rollsUp whether it groups the rows instead of deleting them
     */
    public record Rule(String time, String condition, boolean rollsUp) {}

    private Ttls() {}

    /** Those that only move or recompress parts are left out. */
    public static List<Rule> removing(String clause) {
        var phrase = new TokenSequence("(" + clause + ")");
        var rules = new ArrayList<Rule>();
        boolean inKeys = false;
        boolean inAssignments = false;
        for (TokenSequence.Span piece : phrase.arguments(0)) {
            // The keys and assignments of a GROUP BY are set apart by commas too.
            boolean continues =
                    inKeys || (inAssignments && phrase.get(piece.from() + 1).is("="));
            int action = find(phrase, piece, ACTIONS);
            boolean assigns = find(phrase, piece, Set.of("SET")) < piece.to();
            boolean groups = continues || phrase.get(action).is("GROUP");
            inKeys = (inKeys || phrase.get(action).is("GROUP")) && !assigns;
            inAssignments = groups && !inKeys;
            if (!continues
                    && !phrase.get(action).is("TO")
                    && !phrase.get(action).is("RECOMPRESS")) {
                int where = find(phrase, piece, Set.of("WHERE"));
                rules.add(new Rule(
                        phrase.text(new TokenSequence.Span(piece.from(), action)),
                        phrase.text(new TokenSequence.Span(where + 1, piece.to())),
                        groups));
            }
        }
        return rules;
    }

    /** Whether a TTL may change the values of a row, and not only delete it. */
    public static boolean changeValuesOf(Definition table) {
        return removing(ParsedDefinition.of(table).clause("TTL")).stream().anyMatch(Rule::rollsUp)
                || ParsedDefinition.of(table).columns().values().stream()
                        .anyMatch(column -> !column.ttl().isEmpty());
    }

    public static boolean anyIn(Definition definition) {
        return definition.body().contains("TTL") && !without(definition).equals(definition);
    }

    /** Without the table's own and those of its columns. */
    public static Definition without(Definition definition) {
        var phrase = new TokenSequence(definition.body());
        var cuts = new HashMap<TokenSequence.Span, String>();
        int end = cut(phrase, new TokenSequence.Span(0, phrase.size()), cuts);
        IntStream.range(0, end)
                .filter(at -> phrase.get(at).is("("))
                .limit(1)
                .forEach(open -> phrase.arguments(open).forEach(column -> cut(phrase, column, cuts)));
        return definition.withBody(phrase.with(cuts));
    }

    /** Returns where a view's query begins, or else the end. */
    private static int cut(TokenSequence phrase, TokenSequence.Span span, Map<TokenSequence.Span, String> cuts) {
        int at = span.from();
        while (at < span.to() && !phrase.get(at).text().equals("AS")) {
            int start = at;
            at = phrase.skip(at);
            if (phrase.get(start).text().equals("TTL")) {
                while (at < span.to() && !ENDINGS.contains(phrase.get(at).text())) {
                    at = phrase.skip(at);
                }
                cuts.put(new TokenSequence.Span(start, at), "");
            }
        }
        return at;
    }

    /** Where the first of these words stands outside brackets, or else the end. */
    private static int find(TokenSequence phrase, TokenSequence.Span span, Set<String> words) {
        int at = span.from();
        while (at < span.to() && !words.contains(phrase.get(at).text())) {
            at = phrase.skip(at);
        }
        return at;
    }
}
