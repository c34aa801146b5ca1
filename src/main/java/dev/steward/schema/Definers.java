package dev.steward.schema;

import static java.util.stream.Collectors.toMap;

import dev.steward.sql.Quote;
import dev.steward.sql.TokenSequence;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and changes a view's definer, the user with whose grants the view runs. */
public final class Definers {
    private Definers() {}

    public static Optional<String> of(Definition view) {
        var tokens = new TokenSequence(view.body());
        return find(tokens, "DEFINER", "=").map(at -> tokens.get(at + 2).value());
    }

    public static Definition with(Definition view, String user) {
        var tokens = new TokenSequence(view.body());
        return find(tokens, "DEFINER", "=")
                .map(at -> view.withBody(
                        tokens.with(Map.of(new TokenSequence.Span(at + 2, at + 3), Quote.nameIfNeeded(user)))))
                .orElse(view);
    }

    /** Removes both the DEFINER and the SQL SECURITY clause. */
    public static Definition without(Definition view) {
        var tokens = new TokenSequence(view.body());
        return view.withBody(tokens.with(Stream.of(find(tokens, "DEFINER", "="), find(tokens, "SQL", "SECURITY"))
                .flatMap(Optional::stream)
                .collect(toMap(at -> new TokenSequence.Span(at, at + 3), at -> ""))));
    }

    private static Optional<Integer> find(TokenSequence tokens, String... words) {
        int query = Keywords.find(tokens, Set.of("AS"), 0, tokens.size());
        return Stream.iterate(0, at -> at < query, tokens::skip)
                .filter(at -> tokens.spells(at, words) && Keywords.isAt(tokens, at))
                .findFirst();
    }
}
