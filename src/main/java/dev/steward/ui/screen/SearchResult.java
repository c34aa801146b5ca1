package dev.steward.ui.screen;

/**
 * Something that the search can find.
 *
 * @param outcome what choosing it does
 */
public record SearchResult(String name, Kind kind, String outcome, Runnable open) {
    public enum Kind {
        ACTION,
        TABLE,
        STATE
    }
}
