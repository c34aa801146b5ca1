package dev.steward.schema;

import static java.util.stream.Collectors.toMap;

import dev.steward.sql.Quote;
import dev.steward.sql.TokenSequence;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The user with whose grants a view runs. */
public final class Definers {
    private Definers() {}

    public static Optional<String> of(Definition view) {
        var phrase = new TokenSequence(view.body());
        return find(phrase, "DEFINER", "=").map(at -> phrase.get(at + 2).value());
    }

    public static Definition with(Definition view, String user) {
        var phrase = new TokenSequence(view.body());
        return find(phrase, "DEFINER", "=")
                .map(at -> view.withBody(
                        phrase.with(Map.of(new TokenSequence.Span(at + 2, at + 3), Quote.nameIfNeeded(user)))))
                .orElse(view);
    }

    /** Also without its SQL SECURITY. */
    public static Definition without(Definition view) {
        var phrase = new TokenSequence(view.body());
        return view.withBody(phrase.with(Stream.of(find(phrase, "DEFINER", "="), find(phrase, "SQL", "SECURITY"))
                .flatMap(Optional::stream)
                .collect(toMap(at -> new TokenSequence.Span(at, at + 3), at -> ""))));
    }

    private static Optional<Integer> find(TokenSequence phrase, String... words) {
        return Stream.iterate(
                        0, at -> at < phrase.size() && !phrase.get(at).text().equals("AS"), phrase::skip)
                .filter(at -> phrase.spells(at, words))
                .findFirst();
    }
}
