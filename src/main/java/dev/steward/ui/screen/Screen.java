package dev.steward.ui.screen;

/** The view model of a page. */
public interface Screen {
    /** Reads again. Called whenever the page comes into view, and on request. */
    void refresh();

    /** Whether locks must be kept up to the second while the page can be seen. */
    default boolean showsLocks() {
        return false;
    }
}
