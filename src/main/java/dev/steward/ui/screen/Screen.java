package dev.steward.ui.screen;

/** The view model of a page. */
public interface Screen {
    /** Reads again. Called whenever the page comes into view, and on request. */
    void refresh();

    /** Called every few seconds while the page can be seen. */
    default void poll() {}
}
