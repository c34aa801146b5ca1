package dev.steward.ui.screen;

/**
 * Something that the menus and the search offer.
 *
 * @param keys as JavaFX spells a combination; empty for none
 */
public record MenuAction(String title, String keys, Runnable action) {
    public MenuAction(String title, Runnable action) {
        this(title, "", action);
    }
}
