package dev.steward.schema;

import dev.steward.sql.Phrase;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The TTLs of a table, or of a materialized view's inner table. */
public final class Ttls {
    private static final Set<String> ENDINGS = Set.of("SETTINGS", "COMMENT", "DEFINER", "SQL", "AS");

    private Ttls() {}

    public static boolean anyIn(Definition definition) {
        return definition.body().contains("TTL") && !without(definition).equals(definition);
    }

    /** Without the table's own and those of its columns. */
    public static Definition without(Definition definition) {
        var phrase = new Phrase(definition.body());
        var cuts = new HashMap<Phrase.Span, String>();
        int end = cut(phrase, new Phrase.Span(0, phrase.size()), cuts);
        IntStream.range(0, end)
                .filter(at -> phrase.get(at).is("("))
                .limit(1)
                .forEach(open -> phrase.arguments(open).forEach(column -> cut(phrase, column, cuts)));
        return definition.withBody(phrase.with(cuts));
    }

    /** Returns where a view's query begins, or else the end. */
    private static int cut(Phrase phrase, Phrase.Span span, Map<Phrase.Span, String> cuts) {
        int at = span.from();
        while (at < span.to() && !phrase.get(at).text().equals("AS")) {
            int start = at;
            at = phrase.skip(at);
            if (phrase.get(start).text().equals("TTL")) {
                while (at < span.to() && !ENDINGS.contains(phrase.get(at).text())) {
                    at = phrase.skip(at);
                }
                cuts.put(new Phrase.Span(start, at), "");
            }
        }
        return at;
    }
}
