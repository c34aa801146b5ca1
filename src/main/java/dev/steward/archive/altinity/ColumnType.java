package dev.steward.archive.altinity;

import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column's type, or one argument of it.
 *
 * @param words all before the bracket, such as the name and the type of a tuple's element
 */
record ColumnType(List<String> words, List<String> arguments) {
    /** Types that are stored as a number, and give that number back. */
    private static final Map<String, String> STORED_AS = Map.of(
            "Enum8",
            "Int8",
            "Enum16",
            "Int16",
            "Bool",
            "UInt8",
            "Date",
            "UInt16",
            "DateTime",
            "UInt32",
            "IPv4",
            "UInt32");

    /** Whether the types are equal, or differ only by an ALTER for which the server rewrites no part. */
    static boolean fits(String inPart, String inTable) {
        return inPart.equals(inTable) || of(inPart).fits(of(inTable));
    }

    private static ColumnType of(String text) {
        var tokens = new TokenSequence(text);
        var words = new ArrayList<String>();
        while (words.size() < tokens.size() && !tokens.get(words.size()).is("(")) {
            words.add(tokens.get(words.size()).value());
        }
        if (words.isEmpty() || !tokens.get(tokens.size() - 1).is(")")) {
            return new ColumnType(words.size() == tokens.size() && !words.isEmpty() ? words : List.of(text), List.of());
        }
        var type = new ColumnType(
                words, tokens.arguments(words.size()).stream().map(tokens::text).toList());
        if (!type.name().equals("SimpleAggregateFunction") || type.arguments.size() != 2) {
            return type;
        }
        ColumnType inner = of(type.arguments.get(1));
        return new ColumnType(
                Stream.concat(type.label().stream(), inner.words.stream()).toList(), inner.arguments);
    }

    private boolean fits(ColumnType table) {
        if (!label().equals(table.label())
                || !STORED_AS.getOrDefault(name(), name()).equals(STORED_AS.getOrDefault(table.name(), table.name()))) {
            return false;
        }
        return switch (name()) {
            case "Enum8", "Enum16" -> !name().equals(table.name()) || keepsNumbersIn(table);
            // The other argument is a time zone.
            case "DateTime64" ->
                arguments.stream().findFirst().equals(table.arguments.stream().findFirst());
            // Older servers leave out the first argument, which is the version of the state.
            case "AggregateFunction" ->
                allFit(
                        hasVersion() && !table.hasVersion() ? withoutVersion() : arguments,
                        table.hasVersion() && !hasVersion() ? table.withoutVersion() : table.arguments);
            default ->
                STORED_AS.containsKey(name())
                        || STORED_AS.containsKey(table.name())
                        || allFit(arguments, table.arguments);
        };
    }

    private static boolean allFit(List<String> inPart, List<String> inTable) {
        return inPart.size() == inTable.size()
                && IntStream.range(0, inPart.size()).allMatch(at -> fits(inPart.get(at), inTable.get(at)));
    }

    /** An enum may gain values and rename them, but a name never gets another number. */
    private boolean keepsNumbersIn(ColumnType table) {
        Map<String, String> now = table.numbersByName();
        return numbersByName().entrySet().stream()
                .allMatch(old -> now.containsKey(old.getKey())
                        ? old.getValue().equals(now.get(old.getKey()))
                        : now.containsValue(old.getValue()));
    }

    private Map<String, String> numbersByName() {
        var numbers = new HashMap<String, String>();
        arguments.stream()
                .map(TokenSequence::new)
                .forEach(value ->
                        numbers.put(value.get(0).value(), value.text(new TokenSequence.Span(2, value.size()))));
        return numbers;
    }

    private boolean hasVersion() {
        return !arguments.isEmpty() && arguments.get(0).matches("\\d+");
    }

    private List<String> withoutVersion() {
        return arguments.subList(1, arguments.size());
    }

    private String name() {
        return words.get(words.size() - 1);
    }

    private List<String> label() {
        return words.subList(0, words.size() - 1);
    }
}
