package dev.steward.ui.screen;

import dev.steward.job.Work;
import java.util.List;

/** The view model of a page. */
public interface Screen {
    /** Reads again. Called whenever the page comes into view, and on request. */
    void refresh();

    /** Whether locks must be kept up to the second while the page can be seen. */
    default boolean showsLocks() {
        return false;
    }

    /** What the Actions menu offers of this page. */
    default List<MenuAction> menuActions() {
        return List.of();
    }

    /** Called on the JavaFX thread, for work that runs off it. */
    default Work<List<Match>> findable() {
        return job -> List.of();
    }
}
