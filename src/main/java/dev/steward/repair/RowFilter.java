package dev.steward.repair;

import dev.steward.failure.BadInput;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.ArrayDeque;
import java.util.List;

/** A WHERE condition that the user has typed. It stays one expression, so it cannot change the query around it. */
public final class RowFilter {
    public static final RowFilter ALL = new RowFilter("");

    private final String text;

    private RowFilter(String text) {
        this.text = text;
    }

    /** An empty text lets all rows pass. */
    public static RowFilter parse(String text) {
        List<Token> tokens = Tokenizer.significant(text);
        var open = new ArrayDeque<String>();
        for (Token token : tokens) {
            if (token.is("(") || token.is("[")) {
                open.push(token.is("(") ? ")" : "]");
            } else if ((token.is(")") || token.is("]")) && !token.text().equals(open.poll())) {
                throw notOneExpression("it closes a bracket that it has not opened");
            } else if (token.is(";") || (token.is(",") && open.isEmpty())) {
                throw notOneExpression("it has a \"" + token.text() + "\" between two parts");
            } else if (token.is("SELECT")) {
                throw notOneExpression("it contains a query");
            }
        }
        if (!open.isEmpty()) {
            throw notOneExpression("it leaves a bracket open");
        }
        // A quote or a comment that is never closed would swallow what follows the condition.
        List<Token> closed = Tokenizer.significant(text + "\n)");
        if (closed.size() != tokens.size() + 1) {
            throw notOneExpression("it leaves a quote or a comment open");
        }
        var sequence = new TokenSequence(text);
        return new RowFilter(sequence.text(0, sequence.size()));
    }

    public boolean isAll() {
        return text.isEmpty();
    }

    /** It is never NULL. */
    public Sql sql() {
        return isAll() ? Sql.of("1") : Sql.of("ifNull(toBool((?)), false)", Sql.foreign(text));
    }

    @Override
    public String toString() {
        return text;
    }

    private static BadInput notOneExpression(String why) {
        return new BadInput(
                "The condition is not one expression: " + why + ".",
                "Write a condition such as region = 'EU' AND total > 100.");
    }
}
