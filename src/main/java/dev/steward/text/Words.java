package dev.steward.text;

import java.util.Locale;

/** Words as a heading or a button has them. */
public final class Words {
    private Words() {}

    public static String capitalized(String word) {
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1).toLowerCase(Locale.ROOT);
    }
}
