package dev.steward.schema;

import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A call whose arguments Steward does not rename, because it does not know whether they name objects.
 *
 * @param isTable whether it is a table function or an engine
 * @param arguments as written
 */
public record UnknownCall(String function, boolean isTable, List<String> arguments) {
    /** Whether an argument could refer to this database. */
    public boolean mayName(String database) {
        return arguments.stream().map(TokenSequence::new).anyMatch(argument -> {
            Token first = argument.get(0);
            if (argument.spells(0, "REGEXP", "(")) {
                return MergePattern.finds(argument.get(2).value(), database);
            }
            if (argument.size() == 1 && first.isString()) {
                // The string may be a query.
                var inside = new TokenSequence(first.value());
                return first.value().equals(database)
                        || first.value().startsWith(database + ".")
                        || (isTable
                                && placesOf(database, inside)
                                        .anyMatch(at -> inside.get(at + 1).is(".")));
            }
            // Outside a table function, a bare name is a column.
            return isTable && placesOf(database, argument).findAny().isPresent();
        });
    }

    private static IntStream placesOf(String name, TokenSequence tokens) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).value().equals(name));
    }
}
