package dev.steward.schema;

import dev.steward.sql.Phrase;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the references in a statement's tokens. A server writes every table with its database, except inside strings. */
final class ReferenceFinder {
    private static final Pattern LOOKUP = Pattern.compile("dict(Get|Has|IsIn).*|joinGet.*|[dD]ictionary");
    private static final Set<String> AFTER_FROM = Set.of(
            "WHERE",
            "PREWHERE",
            "GROUP",
            "ORDER",
            "HAVING",
            "LIMIT",
            "SETTINGS",
            "UNION",
            "SELECT",
            "ARRAY",
            "USING",
            "WINDOW",
            "QUALIFY",
            "EXCEPT",
            "INTERSECT");

    private final Phrase phrase;
    private final String home;
    private final List<Reference> found = new ArrayList<>();

    private ReferenceFinder(Phrase phrase, String home) {
        this.phrase = phrase;
        this.home = home;
    }

    static List<Reference> in(Phrase phrase, String homeDatabase) {
        var finder = new ReferenceFinder(phrase, homeDatabase);
        finder.scan(0, phrase.size());
        return finder.found;
    }

    private void scan(int from, int to) {
        boolean inList = false;
        for (int at = from; at < to; at = phrase.skip(at)) {
            Token token = phrase.get(at);
            boolean opensList = (token.is("FROM")
                            && !phrase.get(at - 1).is("FILL")
                            && !phrase.get(at - 1).is("DISTINCT"))
                    || phrase.spells(at - 1, "DEPENDS", "ON");
            inList = opensList || (inList && !AFTER_FROM.contains(token.text()));
            if (token.is("(") || token.is("[")) {
                scan(at + 1, phrase.skip(at) - 1);
            } else if (isDotted(at)) {
                Token before = phrase.get(at - 1);
                boolean certain =
                        (inList && (before.is(",") || before.is("FROM") || phrase.spells(at - 2, "DEPENDS", "ON")))
                                || (before.is("JOIN") && !phrase.get(at - 2).is("ARRAY"))
                                || (before.is("TO") && from == 0 && !hasBefore(at, "SELECT"));
                if (certain
                        || before.is("IN")
                        || phrase.spells(at - 2, "IN", "(")
                        || phrase.get(at + 3).is(".")) {
                    addDotted(at, certain ? Reference.Need.HARD : Reference.Need.GUESS);
                }
            } else if (token.isName() && phrase.get(at + 1).is("(")) {
                addCall(token.value(), at + 1);
            }
        }
    }

    private boolean hasBefore(int index, String word) {
        return IntStream.range(0, index).anyMatch(at -> phrase.get(at).is(word));
    }

    private boolean isDotted(int at) {
        return phrase.get(at).isName()
                && phrase.get(at + 1).is(".")
                && phrase.get(at + 2).isName()
                && !phrase.get(at - 1).is(".");
    }

    private void addCall(String name, int open) {
        List<Phrase.Span> arguments = phrase.arguments(open);
        addGlobal(ObjectId.Group.FUNCTION, name);
        if (arguments.isEmpty()) {
            return;
        }
        if (arguments.get(0).length() == 1 && phrase.get(open + 1).isName()) {
            addGlobal(ObjectId.Group.NAMED_COLLECTION, phrase.get(open + 1).value());
        }
        boolean engine = phrase.spells(open - 3, "ENGINE", "=");
        boolean source = engine
                || phrase.get(open - 2).is("FROM")
                || phrase.get(open - 2).is("JOIN")
                || phrase.get(open - 2).is("AS");
        if (LOOKUP.matcher(name).matches()) {
            addWhole(arguments.get(0), Reference.Need.HARD);
        } else if (phrase.spells(open - 3, "SOURCE", "(")) {
            addSource(name, open);
        } else if (source
                && List.of("Distributed", "cluster", "clusterAllReplicas").contains(name)
                && arguments.size() > 1) {
            if (isOneToken(arguments, 1)
                    && isOneToken(arguments, 2)
                    && !phrase.get(arguments.get(1).from()).value().contains(".")) {
                addPair(arguments.get(1).from(), arguments.get(2).from(), Reference.Need.SOFT);
            } else {
                addWhole(arguments.get(1), Reference.Need.SOFT);
            }
        } else if (engine
                && List.of("Buffer", "Alias").contains(name)
                && isOneToken(arguments, 0)
                && isOneToken(arguments, 1)) {
            addPair(open + 1, arguments.get(1).from(), Reference.Need.SOFT);
        } else if (source && name.equalsIgnoreCase("Merge") && arguments.size() == 2 && isOneToken(arguments, 0)) {
            found.add(new Reference(
                    ObjectId.ofDatabase(phrase.get(open + 1).value()),
                    Reference.Need.SOFT,
                    to -> Map.of(one(open + 1), spelledLike(open + 1, to.database()))));
        }
    }

    /** A source on another host names that host's tables. */
    private void addSource(String kind, int open) {
        var places = new HashMap<String, Integer>();
        for (int at = open + 1; at + 2 < phrase.skip(open); at = phrase.skip(at + 1)) {
            places.put(phrase.get(at).text().toUpperCase(Locale.ROOT), at + 1);
        }
        UnaryOperator<String> value =
                key -> phrase.get(places.getOrDefault(key, -1)).value();
        addGlobal(ObjectId.Group.NAMED_COLLECTION, value.apply("NAME"));
        if (!kind.equalsIgnoreCase("CLICKHOUSE")
                || places.containsKey("NAME")
                || !List.of("", "localhost", "127.0.0.1", "::1").contains(value.apply("HOST"))) {
            return;
        }
        Integer table = places.get("TABLE");
        Integer database = places.get("DB");
        if (table != null && database != null) {
            addPair(database, table, Reference.Need.HARD);
        } else if (table != null) {
            found.add(new Reference(
                    ObjectId.of(new TableName(home, value.apply("TABLE"))),
                    Reference.Need.HARD,
                    to -> Map.of(one(table), spelledLike(table, to.name()))));
        } else if (database != null) {
            found.add(new Reference(
                    ObjectId.ofDatabase(value.apply("DB")),
                    Reference.Need.SOFT,
                    to -> Map.of(one(database), spelledLike(database, to.database()))));
        }
    }

    private void addDotted(int at, Reference.Need need) {
        addPair(at, at + 2, need);
    }

    private void addPair(int database, int table, Reference.Need need) {
        var name = new TableName(phrase.get(database).value(), phrase.get(table).value());
        found.add(new Reference(
                ObjectId.of(name),
                need,
                to -> Map.of(
                        one(database),
                        spelledLike(database, to.database()),
                        one(table),
                        spelledLike(table, to.name()))));
    }

    private void addWhole(Phrase.Span argument, Reference.Need need) {
        int at = argument.from();
        if (argument.length() == 3 && isDotted(at)) {
            addDotted(at, need);
        } else if (argument.length() == 1) {
            // The server cuts such a string at its first dot, and knows no quoting inside it.
            String[] parts = phrase.get(at).value().split("\\.", 2);
            boolean whole = parts.length == 2;
            found.add(new Reference(
                    ObjectId.of(new TableName(whole ? parts[0] : home, parts[parts.length - 1])),
                    whole ? need : Reference.Need.GUESS,
                    to -> Map.of(one(at), spelledLike(at, whole ? to.database() + "." + to.name() : to.name()))));
        }
    }

    private void addGlobal(ObjectId.Group group, String name) {
        found.add(new Reference(ObjectId.global(group, name), Reference.Need.GUESS, to -> Map.of()));
    }

    private String spelledLike(int at, String name) {
        Token old = phrase.get(at);
        return old.value().equals(name) ? old.text() : old.isString() ? Quote.string(name) : Quote.nameIfNeeded(name);
    }

    private static boolean isOneToken(List<Phrase.Span> arguments, int index) {
        return index < arguments.size() && arguments.get(index).length() == 1;
    }

    private static Phrase.Span one(int at) {
        return new Phrase.Span(at, at + 1);
    }
}
