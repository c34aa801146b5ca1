package dev.steward.schema;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Secrets;
import dev.steward.sql.Token;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the tokens of two definitions. A server may have masked the credentials in either. */
final class Equivalence {

    private Equivalence() {}

    static boolean holds(List<Token> left, List<Token> right) {
        int l = 0;
        int r = 0;
        while (l < left.size() && r < right.size()) {
            if (!areAlike(left.get(l), right.get(r))) {
                return false;
            }
            int leftEnd = masksRestOfCall(right, r) ? lastOfStrings(left, l) : l;
            int rightEnd = masksRestOfCall(left, l) ? lastOfStrings(right, r) : r;
            l = leftEnd + 1;
            r = rightEnd + 1;
        }
        return l == left.size() && r == right.size();
    }

    static boolean isMasked(Token token) {
        return token.isString() && token.text().contains(Secrets.MASK);
    }

    private static boolean areAlike(Token one, Token other) {
        return one.isString() == other.isString()
                && (one.value().equals(other.value()) || mayStandFor(one, other) || mayStandFor(other, one));
    }

    /** The text around the masks must match. */
    private static boolean mayStandFor(Token masked, Token other) {
        return isMasked(masked)
                && other.value()
                        .matches(Stream.of(masked.value().split(Pattern.quote(Secrets.MASK), -1))
                                .map(Pattern::quote)
                                .collect(joining(".*", "(?s)", "")));
    }

    /** In a call such as {@code encrypt}, one mask stands for all the remaining arguments. */
    private static boolean masksRestOfCall(List<Token> tokens, int index) {
        return isMasked(tokens.get(index)) && Token.spell(tokens, index + 1, ")");
    }

    private static int lastOfStrings(List<Token> tokens, int first) {
        int last = first;
        while (last + 2 < tokens.size()
                && tokens.get(last + 1).is(",")
                && tokens.get(last + 2).isString()) {
            last += 2;
        }
        return last;
    }
}
