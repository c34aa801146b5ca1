package dev.steward.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.text.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Turns names and values into SQL text, and back. */
public final class Quote {
    private static final String ESCAPE_LETTERS = "0abefnrtv";
    private static final String ESCAPED_CHARACTERS = "\0\007\b\033\f\n\r\t\013";

    private Quote() {}

    /** Always adds backticks, because any plain word may be a keyword in some server version. */
    public static String name(String name) {
        return quote(name, '`');
    }

    /** Adds backticks only where a server would. */
    public static String nameIfNeeded(String name) {
        return name.matches("[A-Za-z_]\\w*")
                        && !name.matches(
                                "(?i)null|all|distinct|table|select|from|values|not|true|false|inf|nan|top|interval|case|array")
                ? name
                : name(name);
    }

    public static String string(String value) {
        return quote(value, '\'');
    }

    /**
     * Decodes a statement without loss. Bytes that are not UTF-8 can stand only between quotes, where a hex escape means
     * the same to the server.
     */
    public static String decode(byte[] statement) {
        return Utf8.decode(statement, Quote::hexEscape);
    }

    static String unquote(String quoted) {
        char quote = quoted.charAt(0);
        if (quote == '$') {
            int tag = quoted.indexOf('$', 1) + 1;
            return quoted.substring(tag, quoted.length() - tag);
        }
        byte[] inner = quoted.substring(1, quoted.length() - 1).getBytes(UTF_8);
        var value = new ByteArrayOutputStream(inner.length);
        for (int i = 0; i < inner.length; i++) {
            if (inner[i] == '\\') {
                i = unescape(inner, i + 1, value);
            } else {
                value.write(inner[i] == quote ? inner[++i] : inner[i]);
            }
        }
        return Utf8.decode(value.toByteArray());
    }

    /** Resolves the escape whose letter is at {@code at}, and returns the index of its last byte. */
    private static int unescape(byte[] text, int at, ByteArrayOutputStream value) {
        if (text[at] == 'x'
                && at + 2 < text.length
                && HexFormat.isHexDigit(text[at + 1])
                && HexFormat.isHexDigit(text[at + 2])) {
            value.write(HexFormat.fromHexDigit(text[at + 1]) * 16 + HexFormat.fromHexDigit(text[at + 2]));
            return at + 2;
        }
        int known = ESCAPE_LETTERS.indexOf(text[at]);
        if (known < 0 && "\\'\"`/=".indexOf(text[at]) < 0) {
            value.write('\\');
        }
        value.write(known < 0 ? text[at] : ESCAPED_CHARACTERS.charAt(known));
        return at;
    }

    private static String quote(String value, char quote) {
        var text = new StringBuilder(value.length() + 2).append(quote);
        for (int i = 0; i < value.length(); ) {
            int c = value.codePointAt(i);
            i += Character.charCount(c);
            if (c == quote || c == '\\') {
                text.append('\\').append((char) c);
            } else if (c < ' ' || c == 0x7F || Utf8.isStrayByte(c)) {
                text.append(hexEscape(c));
            } else {
                text.appendCodePoint(c);
            }
        }
        return text.append(quote).toString();
    }

    private static String hexEscape(int lowestByte) {
        return "\\x" + HexFormat.of().withUpperCase().toHexDigits((byte) lowestByte);
    }
}
