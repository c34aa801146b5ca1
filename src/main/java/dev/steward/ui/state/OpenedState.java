package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.StoredState;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state, read for the detail pane.
 *
 * @param problem why it has no effective state
 * @param unkept why this version is not in the history
 */
public record OpenedState(
        StoredState stored,
        List<Bookmark> bookmarks,
        @Nullable Failure problem,
        @Nullable Failure unkept) {
    static OpenedState read(ScreenContext context, String stateId, Job job) {
        StoredState stored = context.connection().states(job).get(stateId);
        Failure unkept = keep(context, stored);
        try {
            return new OpenedState(stored, Bookmark.allIn(stored.state().effective()), null, unkept);
        } catch (UnreadableState problem) {
            return new OpenedState(stored, List.of(), problem, unkept);
        }
    }

    private static @Nullable Failure keep(ScreenContext context, StoredState stored) {
        try {
            context.workbench().history().keepOpened(context.connection().stateSource(), stored);
            return null;
        } catch (FileFailure failure) {
            return failure;
        }
    }
}
