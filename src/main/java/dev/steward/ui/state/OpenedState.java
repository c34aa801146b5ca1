package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.StoredState;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.workbench.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state, read for the detail pane.
 *
 * @param problem why it has no effective state
 * @param historyFailure why this version is not in the history
 */
public record OpenedState(
        StoredState stored,
        List<Bookmark> bookmarks,
        @Nullable Failure problem,
        @Nullable Failure historyFailure) {
    static OpenedState read(Connection connection, StateHistory history, String stateId, Job job) {
        StoredState stored = connection.states(job).get(stateId);
        Failure historyFailure = keep(connection, history, stored);
        try {
            return new OpenedState(stored, Bookmark.allIn(stored.state().effective()), null, historyFailure);
        } catch (UnreadableState problem) {
            return new OpenedState(stored, List.of(), problem, historyFailure);
        }
    }

    private static @Nullable Failure keep(Connection connection, StateHistory history, StoredState stored) {
        try {
            history.keepOpened(connection.stateSource(), stored);
            return null;
        } catch (FileFailure failure) {
            return failure;
        }
    }
}
