package dev.steward.schema;

import dev.steward.sql.TokenSequence;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The engine of a table, a materialized view's inner table or a database, and where it stands in the statement.
 *
 * @param arguments as written
 */
public record TableEngine(String name, List<String> arguments, TokenSequence phrase, TokenSequence.Span span) {
    private static final Set<String> CONSUMERS =
            Set.of("Kafka", "RabbitMQ", "NATS", "S3Queue", "AzureQueue", "FileLog");

    /** The same engine in its three forms. */
    public enum Family {
        PLAIN,
        REPLICATED,
        SHARED
    }

    /** Its name is empty where the statement has none. */
    public static TableEngine of(Definition definition) {
        var phrase = new TokenSequence(definition.body());
        for (int at = 0; at < phrase.size() && !phrase.get(at).is("SELECT"); at = phrase.skip(at)) {
            if (phrase.spells(at, "ENGINE", "=")) {
                int end = phrase.get(at + 3).is("(") ? phrase.skip(at + 3) : at + 3;
                return new TableEngine(
                        phrase.get(at + 2).value(),
                        phrase.arguments(at + 3).stream().map(phrase::text).toList(),
                        phrase,
                        new TokenSequence.Span(at + 2, end));
            }
        }
        return new TableEngine("", List.of(), phrase, new TokenSequence.Span(0, 0));
    }

    /** With its arguments. */
    public String text() {
        return phrase.text(span);
    }

    public boolean isMergeTree() {
        return name.endsWith("MergeTree");
    }

    public Family family() {
        return name.startsWith("Replicated")
                ? Family.REPLICATED
                : name.startsWith("Shared") ? Family.SHARED : Family.PLAIN;
    }

    /** "ReplacingMergeTree" for any of its forms. */
    public String plainName() {
        return name.replaceFirst("^(Replicated|Shared)", "");
    }

    /** Reading from it takes messages off a queue. */
    public boolean isConsumer() {
        return CONSUMERS.contains(name);
    }

    /** Whether the rows are the table's own, and can be counted without reaching another system. */
    public boolean storesRows() {
        return isMergeTree()
                || List.of("Log", "TinyLog", "StripeLog", "Memory", "Join", "Set", "File", "EmbeddedRocksDB")
                        .contains(name);
    }

    /** The Keeper path and the replica's name, where they are spelled out. */
    public List<String> keeperArguments() {
        return family() != Family.PLAIN
                        && arguments.size() >= 2
                        && arguments.get(0).startsWith("'")
                        && arguments.get(1).startsWith("'")
                ? arguments.subList(0, 2)
                : List.of();
    }

    public List<String> ownArguments() {
        return arguments.subList(keeperArguments().size(), arguments.size());
    }

    public Definition replacedIn(Definition definition, String otherName, List<String> otherArguments) {
        return otherName.equals(name) && otherArguments.equals(arguments)
                ? definition
                : definition.withBody(phrase.with(Map.of(
                        span,
                        otherName + (otherArguments.isEmpty() ? "" : "(" + String.join(", ", otherArguments) + ")"))));
    }
}
