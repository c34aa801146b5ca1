package dev.steward.text;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Prepares text for display. */
public final class Words {
    private Words() {}

    public static String capitalized(String word) {
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1).toLowerCase(Locale.ROOT);
    }

    /** A loop, because a regular expression is too slow for a list of 100,000 rows. */
    public static String replacingControls(String text, IntFunction<String> replacement) {
        var replaced = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < text.length(); at++) {
            if (Character.isISOControl(text.charAt(at))) {
                replaced.append(text, copied, at).append(replacement.apply(text.charAt(at)));
                copied = at + 1;
            }
        }
        return copied == 0 ? text : replaced.append(text, copied, text.length()).toString();
    }

    /** "a · b", without those that are empty. */
    public static String listed(String... facts) {
        return Stream.of(facts).filter(fact -> !fact.isEmpty()).collect(joining(" · "));
    }
}
