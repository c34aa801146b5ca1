package dev.steward.ui.repair;

import dev.steward.failure.Cancelled;
import dev.steward.job.Job;
import dev.steward.repair.RowDiff;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one comparison that a dialog keeps open. Each holds a scratch engine, so none may be forgotten. Not for the JavaFX thread. */
final class OpenDiff {
    private @Nullable RowDiff current;

    /** Takes the place of the one before, unless the job that made it has been cancelled. */
    synchronized RowDiff keep(RowDiff diff, Job job) {
        if (job.isCancelled()) {
            diff.close();
            throw new Cancelled();
        }
        close();
        current = diff;
        return diff;
    }

    synchronized void close() {
        Optional.ofNullable(current).ifPresent(RowDiff::close);
        current = null;
    }
}
