package dev.steward.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HexFormat;

/** Names in which a byte is written as {@code %XX}. */
public final class Percent {

    private Percent() {}

    /** Escapes all but ASCII letters, digits and the kept characters. */
    public static String encoded(String name, String kept) {
        var key = new StringBuilder();
        for (byte b : name.getBytes(UTF_8)) {
            if (b > 0 && (Character.isLetterOrDigit(b) || kept.indexOf(b) >= 0)) {
                key.append((char) b);
            } else {
                key.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return key.toString();
    }

    /** Unlike in a form, a plus stays a plus and a stray percent sign stays itself. */
    public static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
