package dev.steward.schema;

import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the objects that a definition needs. The server records none for views, so they come from the statement. */
public final class References {
    private static final List<String> BEFORE_TABLE = List.of("FROM", "JOIN", "TO", "IN", "ON");
    private static final Pattern LOOKUP = Pattern.compile("dict(Get|Has|IsIn).*|joinGet.*|dictionary");

    private References() {}

    public static Set<TableName> of(TableName owner, Definition definition) {
        List<Token> tokens = definition.tokens();
        var found = new TreeSet<TableName>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (introducesTable(tokens, i)) {
                TableName.at(tokens, i + 1).ifPresent(found::add);
            } else if (token.kind() == Token.Kind.WORD
                    && Token.spell(tokens, i + 1, "(")
                    && LOOKUP.matcher(token.text()).matches()) {
                firstArgument(tokens, i + 2, owner.database()).ifPresent(found::add);
            } else if (Token.spell(tokens, i, "SOURCE", "(", "CLICKHOUSE", "(")) {
                localSource(tokens.subList(i + 4, tokens.size()), owner.database())
                        .ifPresent(found::add);
            }
        }
        found.remove(owner);
        return found;
    }

    private static boolean introducesTable(List<Token> tokens, int index) {
        if (tokens.get(index).is("ON")) {
            return index > 0 && tokens.get(index - 1).is("DEPENDS");
        }
        return BEFORE_TABLE.stream().anyMatch(tokens.get(index)::is)
                && !(index > 0 && tokens.get(index - 1).is("ARRAY"));
    }

    private static Optional<TableName> firstArgument(List<Token> tokens, int index, String database) {
        if (index >= tokens.size() || !tokens.get(index).isString()) {
            return TableName.at(tokens, index);
        }
        // The server cuts such a string at its first dot, and knows no quoting inside it.
        String[] parts = tokens.get(index).value().split("\\.", 2);
        return Optional.of(parts.length == 2 ? new TableName(parts[0], parts[1]) : new TableName(database, parts[0]));
    }

    private static Optional<TableName> localSource(List<Token> arguments, String database) {
        var values = new HashMap<String, String>();
        for (int i = 0; i + 1 < arguments.size() && !arguments.get(i).is(")"); i += 2) {
            values.put(
                    arguments.get(i).text().toUpperCase(Locale.ROOT),
                    arguments.get(i + 1).value());
        }
        boolean local = List.of("localhost", "127.0.0.1").contains(values.getOrDefault("HOST", "localhost"));
        return Optional.ofNullable(values.get("TABLE"))
                .filter(table -> local)
                .map(table -> new TableName(values.getOrDefault("DB", database), table));
    }
}
