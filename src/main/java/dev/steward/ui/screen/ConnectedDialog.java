package dev.steward.ui.screen;

import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.workbench.Feature;
import java.time.Clock;

/** The view model of a dialog that works on one connection. It has what a {@link ConnectedModel} has. */
public abstract class ConnectedDialog extends DialogModel {
    protected final ScreenContext context;
    protected final JobRunner jobs;

    protected ConnectedDialog(ScreenContext context) {
        this.context = context;
        jobs = context.jobs();
    }

    /** Why the user's grants do not allow the feature. Empty if they do. */
    public final String denial(Feature feature) {
        return context.denial(feature);
    }

    public final Clock clock() {
        return context.clock();
    }

    protected final <T> Loadable<T> loadable() {
        return context.loadable();
    }
}
