package dev.steward.profile;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.text.LowerCaseWord;
import java.util.stream.Stream;

/** The colour that marks a profile in the window. */
public enum Colour implements LowerCaseWord {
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
}
