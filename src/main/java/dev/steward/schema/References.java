package dev.steward.schema;

import static java.util.stream.Collectors.toCollection;

import dev.steward.sql.Quote;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a definition refers to. The server records nothing for views, so it all comes from the statement. */
public final class References {
    private final ObjectId owner;
    private final Definition definition;
    private final TokenSequence tokens;
    private final ReferenceFinder finder;
    private final List<Reference> found;

    /** A dictionary's queries and its condition, by the index of the string token that holds each. */
    private final Map<Integer, References> queries = new HashMap<>();

    /** A name that only looks like a reference counts if {@code exists} knows it. */
    public References(ObjectId owner, Definition definition, Predicate<ObjectId> exists) {
        this.owner = owner;
        this.definition = definition;
        tokens = new TokenSequence(definition.body());
        finder = ReferenceFinder.in(tokens, owner.database());
        found = finder.references().stream()
                .filter(reference ->
                        reference.strength() != Reference.Strength.GUESS || exists.test(reference.target()))
                .collect(toCollection(ArrayList::new));
        TokenSequence.Span source = localSourceIn(tokens);
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (at > source.from()
                    && at < source.to()
                    && token.isString()
                    && tokens.get(at - 1).isAny("QUERY", "INVALIDATE_QUERY", "WHERE")) {
                queries.put(at, new References(owner, definition.withBody(token.value()), exists));
            } else if (owner.group() == ObjectId.Group.WORKLOAD
                    ? token.isName()
                    : token.isString() && tokens.spells(at - 2, "workload", "=")) {
                Stream.of(ObjectId.global(ObjectId.Group.WORKLOAD, token.value()))
                        .filter(exists)
                        .forEach(id -> found.add(new Reference(id, Reference.Strength.GUESS, to -> Map.of())));
            }
        }
    }

    /** The objects that must exist before this one is created. */
    public SortedSet<ObjectId> needed() {
        return targets(strength -> strength != Reference.Strength.SOFT);
    }

    /** Also includes optional targets, such as the table behind a Distributed table. */
    public SortedSet<ObjectId> all() {
        return targets(strength -> true);
    }

    /** Returns the given objects that this one reads through the pattern of a Merge table. */
    public List<ObjectId> membersAmong(Supplier<List<ObjectId>> objects) {
        return finder.patterns().stream()
                .flatMap(pattern -> objects.get().stream().filter(pattern::matches))
                .filter(id -> !id.equals(owner))
                .toList();
    }

    public List<UnknownCall> unknownCalls() {
        return Stream.concat(
                        finder.unknownCalls().stream(),
                        queries.values().stream().flatMap(query -> query.unknownCalls().stream()))
                .toList();
    }

    /** Changes real references, and never a comment, a default, an alias or a column that looks alike. */
    public Definition renamed(UnaryOperator<ObjectId> renaming) {
        var replacements = new HashMap<TokenSequence.Span, String>();
        found.forEach(
                reference -> replacements.putAll(reference.respelling().apply(renaming.apply(reference.target()))));
        queries.forEach((at, query) -> {
            String text = query.renamed(renaming).body();
            if (!text.equals(query.definition.body())) {
                replacements.put(new TokenSequence.Span(at, at + 1), Quote.string(text));
            }
        });
        return definition.withBody(tokens.with(replacements));
    }

    /** The SOURCE of a dictionary that reads from this server. The span is empty for any other definition. */
    private static TokenSequence.Span localSourceIn(TokenSequence tokens) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.spells(at, "SOURCE", "(", "CLICKHOUSE"))
                .mapToObj(at -> new TokenSequence.Span(at, tokens.skip(at + 1)))
                .filter(source -> IntStream.range(source.from(), source.to())
                        .noneMatch(at -> tokens.get(at).is("HOST")
                                && !tokens.get(at + 1).value().matches("localhost|127\\.0\\.0\\.1|::1")))
                .findFirst()
                .orElse(new TokenSequence.Span(0, 0));
    }

    private SortedSet<ObjectId> targets(Predicate<Reference.Strength> wanted) {
        SortedSet<ObjectId> targets = found.stream()
                .filter(reference -> wanted.test(reference.strength()))
                .map(Reference::target)
                .collect(toCollection(TreeSet::new));
        queries.values().forEach(query -> targets.addAll(query.targets(wanted)));
        targets.remove(owner);
        return targets;
    }
}
