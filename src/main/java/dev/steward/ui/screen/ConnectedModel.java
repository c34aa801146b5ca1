package dev.steward.ui.screen;

import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.workbench.Feature;
import java.time.Clock;

/** A view model, or a part of one, that works on one connection. */
public abstract class ConnectedModel {
    protected final ScreenContext context;
    protected final JobRunner jobs;

    protected ConnectedModel(ScreenContext context) {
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
