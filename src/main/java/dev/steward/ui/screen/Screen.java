package dev.steward.ui.screen;

import dev.steward.job.Work;
import java.util.List;

/** The view model of a page. */
public interface Screen {
    /** Reads the page's data again. Called whenever the page comes into view, and when the user asks. */
    void refresh();

    /** Whether locks must be kept up to the second while the page can be seen. */
    default boolean showsLocks() {
        return false;
    }

    /** What the Actions menu offers of this page. */
    default List<MenuAction> menuActions() {
        return List.of();
    }

    /**
     * What the search can find on this page. Called on the JavaFX thread. Each source runs in the background, and may be slow or
     * fail on its own.
     */
    default List<Work<List<SearchResult>>> searchSources() {
        return List.of();
    }
}
