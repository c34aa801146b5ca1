package dev.steward.text;

import java.util.Locale;

/** An enum whose constants are printed and stored as their names in lower case. */
public interface LowerCaseWord {
    String name();

    default String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
