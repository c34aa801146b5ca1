package dev.steward.archive.files;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.text.Utf8;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells damage from history in a part's {@code columns.txt}. A healthy part can have another type than its table for many reasons: an
 * ALTER that rewrites no part, a killed mutation, or a part that was detached meanwhile. So only one flipped bit counts as damage.
 *
 * <p>An ALTER can also change just one bit: in a decimal's precision, a time zone or an enum's name. That is passed if the result is
 * a valid type, because the server then reads the same values whether it was an ALTER or damage.
 */
public final class FlippedType {
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\(([1-9]\\d?), (\\d{1,2})\\)");

    /** The server knows these, and Java does not list them. */
    private static final Set<String> OLD_ZONES = Set.of("EST", "MST", "HST", "ROC", "GMT+0", "GMT-0");

    private FlippedType() {}

    /** A statement may have other spaces and quotes than the part's list. */
    public static boolean explains(String inPart, String inTable) {
        return (areOneBitApart(inPart, inTable) || areOneBitApart(bare(inPart), bare(inTable)))
                && !byWidth(inPart).equals(byWidth(inTable))
                && !hasOtherLabel(Tokenizer.significant(inPart), Tokenizer.significant(inTable));
    }

    private static boolean areOneBitApart(String one, String other) {
        return one.length() == other.length()
                && IntStream.range(0, one.length())
                                .map(at -> Integer.bitCount(codeOf(one.charAt(at)) ^ codeOf(other.charAt(at))))
                                .sum()
                        == 1;
    }

    /** A flip of the highest bit leaves a byte that is not UTF-8. */
    private static int codeOf(char character) {
        return Utf8.isStrayByte(character) ? character & 0xFF : character;
    }

    private static String bare(String type) {
        return Tokenizer.significant(type).stream().map(Token::value).collect(joining());
    }

    /** Decimals of one width and scale are stored alike, whatever their precision. */
    private static String byWidth(String type) {
        return DECIMAL.matcher(type).replaceAll(decimal -> {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            long width =
                    IntStream.of(9, 18, 38, 76).filter(most -> most < precision).count();
            return precision < scale ? decimal.group() : "Decimal of width " + width + " and scale " + scale;
        });
    }

    /** Whether the part only has another time zone that exists, or another name that its enum does not have twice. */
    private static boolean hasOtherLabel(List<Token> inPart, List<Token> inTable) {
        if (inPart.size() != inTable.size()) {
            return false;
        }
        int at = IntStream.range(0, inPart.size())
                .filter(index ->
                        !inPart.get(index).value().equals(inTable.get(index).value()))
                .findFirst()
                .orElse(0);
        String label = inPart.get(at).value();
        if (!inPart.get(at).isString()
                || label.length() != inTable.get(at).value().length()) {
            return false;
        }
        return Token.spell(inTable, at + 1, "=")
                ? !namesAround(at, inTable).contains(label)
                : ZoneId.getAvailableZoneIds().contains(label) || OLD_ZONES.contains(label);
    }

    /** The names of the enum that this token is in. */
    private static List<String> namesAround(int at, List<Token> type) {
        int start = at;
        while (start > 0 && !type.get(start).is("(")) {
            start--;
        }
        return type.stream()
                .skip(start)
                .takeWhile(token -> !token.is(")"))
                .filter(Token::isString)
                .map(Token::value)
                .toList();
    }
}
