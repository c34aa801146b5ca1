package dev.steward.schema;

import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the references in a statement's tokens. A server writes every table with its database, except inside strings. */
final class ReferenceFinder {
    private static final Pattern LOOKUP =
            Pattern.compile("dict(Get|Has|IsIn).*|joinGet.*|[dD]ictionary|naiveBayesClassifier.*");
    private static final Pattern MEMBERSHIP = Pattern.compile("(?i)(global)?(not)?(null)?in(IgnoreSet)?");

    /** Table functions and engines whose first argument, or first two, name a table of this server. */
    private static final Pattern OF_A_TABLE = Pattern.compile(
            "[lL]oop|Buffer|Alias|mergeTree(Index|Projection|TextIndex|AnalyzeIndexes)|timeSeries(Samples|Data|Tags|Metrics|Selector)|prometheusQuery(Range)?");

    /** Table functions and engines whose arguments are values, columns or queries, or name something in another system. */
    private static final Pattern OF_NO_DATABASE = Pattern.compile(
            "(?i)\\w*MergeTree|Join|EmbeddedRocksDB|KeeperMap|numbers(_mt)?|zeros(_mt)?|primes|generate\\w+|(SQLStandard)?values|view\\w*|null|format|input|fuzz\\w+"
                    + "|(file|url|s3|gcs|oss|cosn|hdfs|azure|iceberg|deltaLake|hudi|paimon|executable)\\w*"
                    + "|(materialized)?(mysql|postgresql)|mongodb|redis|sqlite|[jo]dbc|ytsaurus|arrowFlight|kafka|rabbitmq|nats");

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

    private final TokenSequence tokens;
    private final String home;
    private final List<Reference> found = new ArrayList<>();
    private final List<MergePattern> patterns = new ArrayList<>();
    private final List<UnknownCall> unknownCalls = new ArrayList<>();

    private ReferenceFinder(TokenSequence tokens, String home) {
        this.tokens = tokens;
        this.home = home;
    }

    static ReferenceFinder in(TokenSequence tokens, String homeDatabase) {
        var finder = new ReferenceFinder(tokens, homeDatabase);
        finder.scan(0, tokens.size(), false);
        return finder;
    }

    List<Reference> references() {
        return found;
    }

    List<MergePattern> patterns() {
        return patterns;
    }

    List<UnknownCall> unknownCalls() {
        return unknownCalls;
    }

    /** @param takesSources true inside a table function that takes another table function as its argument */
    private void scan(int from, int to, boolean takesSources) {
        boolean inList = false;
        for (int at = from; at < to; at = tokens.skip(at)) {
            Token token = tokens.get(at);
            boolean opensList = (token.is("FROM") && !tokens.get(at - 1).isAny("FILL", "DISTINCT"))
                    || tokens.spells(at - 1, "DEPENDS", "ON");
            inList = opensList || (inList && !AFTER_FROM.contains(token.text()));
            if (token.is("(") || token.is("[")) {
                scan(at + 1, tokens.skip(at) - 1, tokens.get(at - 1).text().matches("loop|cluster|clusterAllReplicas"));
            } else if (isDotted(at)) {
                Token before = tokens.get(at - 1);
                boolean certain = isSource(at, inList)
                        || (inList && tokens.spells(at - 2, "DEPENDS", "ON"))
                        || (before.text().matches("TO|SAMPLES|DATA|TAGS|METRICS") && isInHead(at, from));
                if (certain
                        || before.is("IN")
                        || tokens.spells(at - 2, "IN", "(")
                        || tokens.get(at + 3).is(".")) {
                    addDotted(at, certain ? Reference.Strength.HARD : Reference.Strength.GUESS);
                }
            } else if (token.isName() && tokens.get(at + 1).is("(")) {
                boolean isTable = takesSources
                        || tokens.spells(at - 2, "ENGINE", "=")
                        || isSource(at, inList)
                        || (tokens.get(at - 1).is("AS") && !token.isAny("SELECT", "WITH") && isInHead(at, from));
                addCall(token.value(), at + 1, isTable);
            }
        }
    }

    /** Whether a query reads from what stands here. The list is that of a FROM clause. */
    private boolean isSource(int at, boolean inList) {
        Token before = tokens.get(at - 1);
        return (inList && before.isAny("FROM", ","))
                || (before.is("JOIN") && !tokens.get(at - 2).is("ARRAY"));
    }

    /** Whether the token is outside all brackets, and before any query. */
    private boolean isInHead(int index, int bracketStart) {
        return bracketStart == 0
                && IntStream.range(0, index).noneMatch(at -> tokens.get(at).is("SELECT"));
    }

    private boolean isDotted(int at) {
        return tokens.get(at).isName()
                && tokens.get(at + 1).is(".")
                && tokens.get(at + 2).isName()
                && !tokens.get(at - 1).is(".");
    }

    private void addCall(String name, int open, boolean isTable) {
        List<TokenSequence.Span> arguments = tokens.arguments(open);
        addGlobal(ObjectId.Group.FUNCTION, name);
        if (isTable && name.contains(".")) {
            // A parameterized view. The server writes its database and its name as one quoted name.
            addWhole(one(open - 1), Reference.Strength.HARD);
            return;
        }
        if (arguments.isEmpty()) {
            return;
        }
        if (arguments.get(0).length() == 1 && tokens.get(open + 1).isName()) {
            addGlobal(ObjectId.Group.NAMED_COLLECTION, tokens.get(open + 1).value());
        }
        if (LOOKUP.matcher(name).matches()) {
            addWhole(arguments.get(0), Reference.Strength.HARD);
        } else if (tokens.spells(open - 3, "SOURCE", "(")) {
            addSource(name, open);
        } else if (!(isTable ? addTableCall(name, open, arguments) : addFunctionCall(name, arguments))) {
            unknownCalls.add(new UnknownCall(
                    name, isTable, arguments.stream().map(tokens::text).toList()));
        }
    }

    /** Returns false if Steward does not know what the arguments mean. */
    private boolean addFunctionCall(String name, List<TokenSequence.Span> arguments) {
        if (MEMBERSHIP.matcher(name).matches() && arguments.size() == 2) {
            if (arguments.get(1).length() == 3 && isDotted(arguments.get(1).from())) {
                addDotted(arguments.get(1).from(), Reference.Strength.GUESS);
            }
            return true;
        }
        if (name.equals("getMaxTableNameLengthForDatabase") && isOneToken(arguments, 0)) {
            addDatabase(arguments.get(0).from());
            return true;
        }
        // With more arguments, the function asks another server.
        return name.equals("hasColumnInTable") && arguments.size() == 3 && addTable(arguments, Reference.Strength.HARD);
    }

    /** Handles a table function or an engine. Returns false if Steward does not know what the arguments mean. */
    private boolean addTableCall(String name, int open, List<TokenSequence.Span> arguments) {
        if (List.of("Distributed", "cluster", "clusterAllReplicas").contains(name)) {
            return arguments.size() < 2 || addTable(arguments.subList(1, arguments.size()), Reference.Strength.SOFT);
        }
        if (OF_A_TABLE.matcher(name).matches()) {
            return addTable(arguments, name.equals("Buffer") ? Reference.Strength.SOFT : Reference.Strength.HARD);
        }
        if (name.equalsIgnoreCase("Merge")) {
            String tables =
                    tokens.get(arguments.get(arguments.size() - 1).from()).value();
            boolean byPattern = tokens.spells(open + 1, "REGEXP", "(");
            boolean named = arguments.size() == 2 && isOneToken(arguments, 0);
            patterns.add(new MergePattern(
                    byPattern
                            ? tokens.get(open + 3).value()
                            : "^" + Pattern.quote(named ? tokens.get(open + 1).value() : home) + "$",
                    tables));
            if (named) {
                addDatabase(open + 1);
            }
            return named || arguments.size() == 1;
        }
        return OF_NO_DATABASE.matcher(name).matches();
    }

    /**
     * Handles arguments that begin with a database and a table, with both in one argument, or with a table function.
     * Returns false for any others.
     */
    private boolean addTable(List<TokenSequence.Span> arguments, Reference.Strength strength) {
        TokenSequence.Span first = arguments.get(0);
        if (isOneToken(arguments, 0)
                && isOneToken(arguments, 1)
                && !tokens.get(first.from()).value().contains(".")) {
            addPair(first.from(), arguments.get(1).from(), strength);
            return true;
        }
        addWhole(first, strength);
        return first.length() == 1
                || isDotted(first.from())
                || (arguments.size() == 1 && tokens.get(first.from() + 1).is("("));
    }

    private void addDatabase(int at) {
        found.add(new Reference(
                ObjectId.ofDatabase(tokens.get(at).value()),
                Reference.Strength.SOFT,
                to -> Map.of(one(at), spelledLike(at, to.database()))));
    }

    /** A source on another host names that host's tables. */
    private void addSource(String kind, int open) {
        var places = new HashMap<String, Integer>();
        for (int at = open + 1; at + 2 < tokens.skip(open); at = tokens.skip(at + 1)) {
            places.put(tokens.get(at).text().toUpperCase(Locale.ROOT), at + 1);
        }
        UnaryOperator<String> value =
                key -> tokens.get(places.getOrDefault(key, -1)).value();
        addGlobal(ObjectId.Group.NAMED_COLLECTION, value.apply("NAME"));
        if (!kind.equalsIgnoreCase("CLICKHOUSE")
                || places.containsKey("NAME")
                || !List.of("", "localhost", "127.0.0.1", "::1").contains(value.apply("HOST"))) {
            return;
        }
        Integer table = places.get("TABLE");
        Integer database = places.get("DB");
        if (table != null && database != null) {
            addPair(database, table, Reference.Strength.HARD);
        } else if (table != null) {
            found.add(new Reference(
                    ObjectId.of(new TableName(home, value.apply("TABLE"))),
                    Reference.Strength.HARD,
                    to -> Map.of(one(table), spelledLike(table, to.name()))));
        } else if (database != null) {
            addDatabase(database);
        }
    }

    private void addDotted(int at, Reference.Strength strength) {
        addPair(at, at + 2, strength);
    }

    private void addPair(int database, int table, Reference.Strength strength) {
        var name = new TableName(tokens.get(database).value(), tokens.get(table).value());
        Function<ObjectId, Map<TokenSequence.Span, String>> respelling = to ->
                Map.of(one(database), spelledLike(database, to.database()), one(table), spelledLike(table, to.name()));
        found.add(new Reference(ObjectId.of(name), strength, respelling));
    }

    private void addWhole(TokenSequence.Span argument, Reference.Strength strength) {
        int at = argument.from();
        if (argument.length() == 3 && isDotted(at)) {
            addDotted(at, strength);
        } else if (argument.length() == 1) {
            // The server splits such a string at its first dot, and ignores quotes inside it.
            String[] parts = tokens.get(at).value().split("\\.", 2);
            boolean whole = parts.length == 2;
            found.add(new Reference(
                    ObjectId.of(new TableName(whole ? parts[0] : home, parts[parts.length - 1])),
                    whole ? strength : Reference.Strength.GUESS,
                    to -> Map.of(one(at), spelledLike(at, whole ? to.database() + "." + to.name() : to.name()))));
        }
    }

    private void addGlobal(ObjectId.Group group, String name) {
        found.add(new Reference(ObjectId.global(group, name), Reference.Strength.GUESS, to -> Map.of()));
    }

    private String spelledLike(int at, String name) {
        Token old = tokens.get(at);
        return old.value().equals(name) ? old.text() : old.isString() ? Quote.string(name) : Quote.nameIfNeeded(name);
    }

    private static boolean isOneToken(List<TokenSequence.Span> arguments, int index) {
        return index < arguments.size() && arguments.get(index).length() == 1;
    }

    private static TokenSequence.Span one(int at) {
        return new TokenSequence.Span(at, at + 1);
    }
}
