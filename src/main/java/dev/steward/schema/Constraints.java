package dev.steward.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The constraints of a MergeTree table. Rows that are older than a constraint may violate it, so a table is filled
 * without its constraints.
 */
public record Constraints(Map<String, String> byName) {
    private static final String KEYWORD = "CONSTRAINT";

    public static Constraints of(Definition table) {
        var byName = new LinkedHashMap<String, String>();
        ParsedDefinition.of(table).extras().forEach((name, condition) -> {
            if (name.startsWith(KEYWORD + " ") && table.isMergeTree()) {
                byName.put(name.substring(KEYWORD.length() + 1), condition);
            }
        });
        return new Constraints(byName);
    }

    public static Definition without(Definition table) {
        var tokens = new TokenSequence(table.body());
        return table.withBody(tokens.with(tokens.arguments(0).stream()
                .filter(entry ->
                        entry.from() > 1 && tokens.get(entry.from()).text().equals(KEYWORD))
                .collect(toMap(entry -> new TokenSequence.Span(entry.from() - 1, entry.to()), entry -> ""))));
    }

    /** Returns one statement, or none if there are no constraints. */
    public List<Sql> dropStatements(TableName table) {
        return altering(table, name -> Sql.of("DROP CONSTRAINT IF EXISTS ?", Sql.name(name)));
    }

    /** The server does not check existing rows against a constraint that is added. */
    public List<Sql> addStatements(TableName table) {
        return altering(
                table,
                name -> Sql.of("ADD CONSTRAINT ? ?", Sql.name(name), Sql.foreign(requireNonNull(byName.get(name)))));
    }

    private List<Sql> altering(TableName table, Function<String, Sql> command) {
        Sql commands = Sql.join(", ", byName.keySet().stream().map(command).toList());
        return byName.isEmpty() ? List.of() : List.of(Sql.of("ALTER TABLE ? ?", table, commands));
    }
}
