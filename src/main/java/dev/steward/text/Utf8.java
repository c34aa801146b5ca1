package dev.steward.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.function.IntFunction;

/**
 * Decodes bytes that need not be UTF-8 without loss. As in Python, an invalid byte becomes a lone surrogate, which
 * JSON can carry and which is turned back into that byte when it is quoted for a server.
 */
public final class Utf8 {
    private static final int ESCAPES = 0xDC00;

    private Utf8() {}

    public static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : decode(bytes, stray -> Character.toString(ESCAPES + stray));
    }

    /** The function gives the text that replaces each byte that is not UTF-8. */
    public static String decode(byte[] bytes, IntFunction<String> spelling) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        CharBuffer chunk = CharBuffer.allocate(bytes.length);
        var text = new StringBuilder(bytes.length);
        while (rest.hasRemaining()) {
            CoderResult result = decoder.decode(rest, chunk.clear(), true);
            text.append(chunk.flip());
            if (result.isError()) {
                text.append(spelling.apply(Byte.toUnsignedInt(rest.get())));
            }
        }
        return text.toString();
    }

    /** Whether this code point is the lone surrogate that stands for an invalid byte. */
    public static boolean isStrayByte(int codePoint) {
        return codePoint >= ESCAPES + 0x80 && codePoint <= ESCAPES + 0xFF;
    }

    public static boolean isWellFormed(String text) {
        return text.codePoints().noneMatch(c -> c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE);
    }

    /**
     * Writes invalid bytes and control characters as hex escapes, which ClickHouse decodes inside quotes.
     *
     * @param kept the control characters that stay
     */
    public static String escaped(String text, String kept) {
        if (isPrintableAscii(text)) {
            return text;
        }
        var escaped = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (isStrayByte(c) || (Character.isISOControl(c) && kept.indexOf(c) < 0)) {
                byte[] bytes = isStrayByte(c)
                        ? new byte[] {(byte) c}
                        : Character.toString(c).getBytes(UTF_8);
                escaped.append(text, copied, at)
                        .append(HexFormat.of().withPrefix("\\x").formatHex(bytes));
                copied = at + 1;
            }
            at += Character.charCount(c);
        }
        return copied == 0 ? text : escaped.append(text, copied, text.length()).toString();
    }

    /** Most text is, and this is several times as fast as going through its code points. */
    private static boolean isPrintableAscii(String text) {
        for (byte b : text.getBytes(UTF_8)) {
            // The encoder writes a question mark for a lone surrogate.
            if (b < ' ' || b > '~' || b == '?') {
                return false;
            }
        }
        return true;
    }
}
