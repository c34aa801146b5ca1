package dev.steward.ui.screen;

import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Workbench;
import java.time.Clock;

/** What the screens of one connection work with. */
public record ScreenContext(Workbench workbench, Connection connection, JobRunner jobs, Dialogs dialogs) {
    public <T> Loadable<T> loadable() {
        return new Loadable<>(jobs);
    }

    public Clock clock() {
        return workbench.clock();
    }
}
