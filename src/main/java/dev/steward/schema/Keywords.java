package dev.steward.schema;

import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.Set;

/**
 * Tells the keywords of a definition from columns of the same names, which the server does not quote. A word is a name
 * where an operand must follow, as SOURCE is in {@code WHERE SOURCE = 'test'}.
 */
final class Keywords {
    private static final Set<String> BEFORE_OPERAND = Set.of(
            "AND",
            "OR",
            "IN",
            "LIKE",
            "ILIKE",
            "REGEXP",
            "FROM",
            "BY",
            "KEY",
            "TTL",
            "WHERE",
            "SET",
            "TO",
            "ON",
            "SECURITY",
            "DEFAULT",
            "MATERIALIZED",
            "ALIAS",
            "EPHEMERAL",
            "EXPRESSION");

    private Keywords() {}

    /** Whether the word at this index stands where a keyword can. */
    static boolean isAt(TokenSequence tokens, int at) {
        // EPHEMERAL may lack its operand, so only the string tells a comment from a column.
        if (tokens.get(at).text().equals("COMMENT")) {
            return tokens.get(at + 1).isString();
        }
        // In a row of such words, keywords and names take turns: ORDER BY KEY TTL TTL.
        boolean inverted = false;
        for (int before = at - 1; ; before--) {
            String word = tokens.get(before).text();
            if (BEFORE_OPERAND.contains(word)) {
                inverted = !inverted;
            } else if (!word.equals("NOT")) {
                return isOperator(tokens, before) == inverted;
            }
        }
    }

    /** As {@link TokenSequence#find}, but passes over names. */
    static int find(TokenSequence tokens, Set<String> words, int from, int to) {
        int at = tokens.find(words, from, to);
        while (at < to && !isAt(tokens, at)) {
            at = tokens.find(words, at + 1, to);
        }
        return at;
    }

    /** Commas and opening brackets count too. The dot that ends a number such as {@code 1.} does not. */
    private static boolean isOperator(TokenSequence tokens, int at) {
        Token token = tokens.get(at);
        return token.kind() == Token.Kind.SYMBOL
                && token.nesting() >= 0
                && !(token.is(".") && tokens.get(at - 1).kind() == Token.Kind.NUMBER);
    }
}
