package dev.steward.ui.screen;

/**
 * Something that the menus and the search offer.
 *
 * @param keys as JavaFX spells a combination; empty for none
 * @param denial why the user may not, or empty
 */
public record MenuAction(String title, String keys, Runnable action, String denial) {
    public MenuAction(String title, String keys, Runnable action) {
        this(title, keys, action, "");
    }

    public MenuAction(String title, Runnable action) {
        this(title, "", action);
    }

    public MenuAction deniedBecause(String reason) {
        return new MenuAction(title, keys, action, reason);
    }
}
