package dev.steward.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;

/** Spoils good input in a few places. */
final class Mutator {
    private static final List<String> FRAGMENTS = List.of(
            "'",
            "\"",
            "`",
            "\\",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            ",",
            ":",
            "=",
            "@",
            "%",
            "#",
            "$",
            "${",
            "/",
            "../",
            "/*",
            "--",
            "\n",
            "\0",
            " ",
            "-1",
            "1e999",
            "99999999999999999999",
            "77777777777",
            "null",
            "[]",
            "{}",
            "\"\"",
            "\\u",
            "\\x",
            "é",
            "\uD83D\uDE00",
            " AS ",
            " TTL ",
            " FROM ",
            " ENGINE = ",
            " SETTINGS ");

    private final Random random;

    Mutator(long seed) {
        random = new Random(seed);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    byte[] spoil(byte[] good) {
        String text = new String(good, ISO_8859_1);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(1 << random.nextInt(7)));
            String fragment = new String(oneOf(FRAGMENTS).getBytes(UTF_8), ISO_8859_1);
            text = switch (random.nextInt(8)) {
                case 0 -> text.substring(0, from);
                case 1 -> text.substring(0, from) + text.substring(to);
                case 2 -> text.substring(0, to) + text.substring(from);
                case 3 -> text.substring(0, from) + fragment.repeat(1 << random.nextInt(14)) + text.substring(from);
                // These two keep a tarball's blocks in their places.
                case 4 -> overwritten(text, from, String.valueOf((char) random.nextInt(256)));
                case 5 -> overwritten(text, from, fragment);
                case 6 ->
                    text.substring(0, from)
                            + text.substring(from)
                                    .replaceFirst(
                                            ": ?(\"[^\"]*+\"|\\w++)",
                                            Matcher.quoteReplacement(": "
                                                    + oneOf(List.of(
                                                            "null", "-1", "\"\"", "[]", "{}", "\"../x\"", "1.5"))));
                default -> text.substring(0, from) + fragment + text.substring(from);
            };
        }
        return text.getBytes(ISO_8859_1);
    }

    private static String overwritten(String text, int at, String part) {
        return text.substring(0, at) + part + text.substring(Math.min(text.length(), at + part.length()));
    }
}
