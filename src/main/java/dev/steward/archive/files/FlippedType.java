package dev.steward.archive.files;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells damage from history in a part's {@code columns.txt}. A healthy part can have another type than its table for many reasons: an
 * ALTER that rewrites no part, a killed mutation, or a part that was detached meanwhile. So only one flipped bit counts as damage.
 */
public final class FlippedType {
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\((\\d{1,2}),");

    private FlippedType() {}

    /** A statement may have other spaces and quotes than the part's list. */
    public static boolean explains(String inPart, String inTable) {
        return !byWidth(inPart).equals(byWidth(inTable))
                && (areOneBitApart(inPart, inTable) || areOneBitApart(bare(inPart), bare(inTable)));
    }

    private static boolean areOneBitApart(String one, String other) {
        return one.length() == other.length()
                && IntStream.range(0, one.length())
                                .map(at -> Integer.bitCount(one.charAt(at) ^ other.charAt(at)))
                                .sum()
                        == 1;
    }

    private static String bare(String type) {
        return Tokenizer.significant(type).stream().map(Token::value).collect(joining());
    }

    /** Decimals of one width and scale are stored alike, whatever their precision. */
    private static String byWidth(String type) {
        return DECIMAL.matcher(type).replaceAll(decimal -> {
            int precision = Integer.parseInt(decimal.group(1));
            return "Decimal("
                    + IntStream.of(0, 9, 18, 38, 76)
                            .filter(most -> most < precision)
                            .count() + ",";
        });
    }
}
