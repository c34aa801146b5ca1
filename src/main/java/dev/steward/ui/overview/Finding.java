package dev.steward.ui.overview;

/** One card of the overview. */
public record Finding(String headline, String explanation, Level level) {
    public enum Level {
        UNKNOWN,
        FINE,
        NOTABLE,
        ATTENTION
    }
}
