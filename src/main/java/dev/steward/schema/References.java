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
    private final TokenSequence phrase;
    private final ReferenceFinder finder;
    private final List<Reference> found;

    /** A dictionary's queries, which are strings, by their place. */
    private final Map<Integer, References> queries = new HashMap<>();

    /** A name that only looks like a reference counts if {@code exists} knows it. */
    public References(ObjectId owner, Definition definition, Predicate<ObjectId> exists) {
        this.owner = owner;
        this.definition = definition;
        phrase = new TokenSequence(definition.body());
        finder = ReferenceFinder.in(phrase, owner.database());
        found = finder.references().stream()
                .filter(reference -> reference.need() != Reference.Need.GUESS || exists.test(reference.target()))
                .collect(toCollection(ArrayList::new));
        boolean localSource =
                IntStream.range(0, phrase.size()).anyMatch(at -> phrase.spells(at, "SOURCE", "(", "CLICKHOUSE"))
                        && IntStream.range(0, phrase.size())
                                .noneMatch(at -> phrase.get(at).is("HOST")
                                        && !phrase.get(at + 1).value().matches("localhost|127\\.0\\.0\\.1|::1"));
        for (int at = 0; at < phrase.size(); at++) {
            Token token = phrase.get(at);
            if (localSource
                    && token.isString()
                    && (phrase.get(at - 1).is("QUERY") || phrase.get(at - 1).is("INVALIDATE_QUERY"))) {
                queries.put(at, new References(owner, definition.withBody(token.value()), exists));
            } else if (owner.group() == ObjectId.Group.WORKLOAD
                    ? token.isName()
                    : token.isString() && phrase.spells(at - 2, "workload", "=")) {
                Stream.of(ObjectId.global(ObjectId.Group.WORKLOAD, token.value()))
                        .filter(exists)
                        .forEach(id -> found.add(new Reference(id, Reference.Need.GUESS, to -> Map.of())));
            }
        }
    }

    /** What must be there first. */
    public SortedSet<ObjectId> needed() {
        return targets(need -> need != Reference.Need.SOFT);
    }

    /** Also what it only passes queries on to. */
    public SortedSet<ObjectId> all() {
        return targets(need -> true);
    }

    /** Those of the objects that it reads through the pattern of a Merge table. */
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
        return definition.withBody(phrase.with(replacements));
    }

    private SortedSet<ObjectId> targets(Predicate<Reference.Need> wanted) {
        SortedSet<ObjectId> targets = found.stream()
                .filter(reference -> wanted.test(reference.need()))
                .map(Reference::target)
                .collect(toCollection(TreeSet::new));
        queries.values().forEach(query -> targets.addAll(query.targets(wanted)));
        targets.remove(owner);
        return targets;
    }
}
