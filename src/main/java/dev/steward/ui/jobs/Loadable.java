package dev.steward.ui.jobs;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Work;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** A value that is read in the background. Of overlapping reads only the latest counts. */
public final class Loadable<T> {
    private final JobRunner jobs;
    private final ObjectProperty<@Nullable T> value = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();
    private final BooleanProperty loading = new SimpleBooleanProperty();
    private @Nullable Work<T> lastWork;
    private @Nullable Job pending;
    private long generation;

    public Loadable(JobRunner jobs) {
        this.jobs = jobs;
    }

    /** Reads something else: the old value goes at once. */
    public void load(Work<T> work) {
        clear();
        update(work);
    }

    /** Reads the same thing anew: the old value stays meanwhile, and goes if the read fails. */
    public void update(Work<T> work) {
        long mine = abandonPending();
        lastWork = work;
        loading.set(true);
        pending = jobs.read(work, result -> settle(mine, result, null), error -> settle(mine, null, error));
    }

    public void retry() {
        if (lastWork != null) {
            load(lastWork);
        }
    }

    public void clear() {
        settle(abandonPending(), null, null);
    }

    public Optional<T> get() {
        return Optional.ofNullable(value.get());
    }

    public ReadOnlyObjectProperty<@Nullable T> valueProperty() {
        return value;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
    }

    public ReadOnlyBooleanProperty loadingProperty() {
        return loading;
    }

    private long abandonPending() {
        if (pending != null) {
            pending.cancel();
        }
        return ++generation;
    }

    private void settle(long of, @Nullable T result, @Nullable Failure error) {
        if (of == generation) {
            pending = null;
            failure.set(error);
            value.set(result);
            // A listener may already have started the next read.
            loading.set(of != generation && pending != null);
        }
    }
}
