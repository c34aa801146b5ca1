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
public record TableEngine(String name, List<String> arguments, TokenSequence tokens, TokenSequence.Span span) {
    private static final Set<String> CONSUMERS =
            Set.of("Kafka", "RabbitMQ", "NATS", "S3Queue", "AzureQueue", "FileLog");

    /** Whether an engine is the plain, the Replicated or the Shared variant. */
    public enum Family {
        PLAIN,
        REPLICATED,
        SHARED
    }

    /** The engine's name is empty if the statement has no engine. */
    public static TableEngine of(Definition definition) {
        var tokens = new TokenSequence(definition.body());
        for (int at = 0; at < tokens.size() && !tokens.get(at).is("SELECT"); at = tokens.skip(at)) {
            if (tokens.spells(at, "ENGINE", "=")) {
                int end = tokens.get(at + 3).is("(") ? tokens.skip(at + 3) : at + 3;
                return new TableEngine(
                        tokens.get(at + 2).value(),
                        tokens.arguments(at + 3).stream().map(tokens::text).toList(),
                        tokens,
                        new TokenSequence.Span(at + 2, end));
            }
        }
        return new TableEngine("", List.of(), tokens, new TokenSequence.Span(0, 0));
    }

    /** The engine's name and arguments, as written. */
    public String text() {
        return tokens.text(span);
    }

    public boolean isMergeTree() {
        return name.endsWith("MergeTree");
    }

    public Family family() {
        return name.startsWith("Replicated")
                ? Family.REPLICATED
                : name.startsWith("Shared") ? Family.SHARED : Family.PLAIN;
    }

    /** The name without the prefix Replicated or Shared. */
    public String plainName() {
        return name.replaceFirst("^(Replicated|Shared)", "");
    }

    /** Whether reading from the table takes messages off a queue. */
    public boolean isConsumer() {
        return CONSUMERS.contains(name);
    }

    /** Whether the rows are the table's own, and can be counted without reaching another system. */
    public boolean storesRows() {
        return isMergeTree()
                || List.of("Log", "TinyLog", "StripeLog", "Memory", "Join", "Set", "File", "EmbeddedRocksDB")
                        .contains(name);
    }

    /** The Keeper path and the replica's name, if the statement gives them. */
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
                : definition.withBody(tokens.with(Map.of(
                        span,
                        otherName + (otherArguments.isEmpty() ? "" : "(" + String.join(", ", otherArguments) + ")"))));
    }
}
