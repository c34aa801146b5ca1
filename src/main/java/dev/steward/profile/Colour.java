package dev.steward.profile;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import java.util.Locale;
import java.util.stream.Stream;

/** The colour that marks a profile in the window. */
public enum Colour {
    NONE,
    BLUE,
    GREEN,
    YELLOW,
    ORANGE,
    RED,
    PURPLE;

    public static Colour named(String word) {
        return Stream.of(values())
                .filter(colour -> colour.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new BadInput(
                        "There is no colour \"" + word + "\".",
                        "Choose one of " + Stream.of(values()).map(Colour::word).collect(joining(", ")) + "."));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
