package dev.steward.ui.jobs;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.job.Work;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.concurrent.Service;
import org.jspecify.annotations.Nullable;

/** A value that is read in the background. Of overlapping reads only the latest counts. */
public final class Loadable<T> {
    private final JobRunner jobs;
    private final Service<T> service;
    private final ObjectProperty<@Nullable T> value = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();
    // Not the service's own properties: at each restart they drop the value, and stop running for an instant.
    private final BooleanProperty loading = new SimpleBooleanProperty();
    private final AtomicReference<@Nullable Progress> progress = new AtomicReference<>();
    private @Nullable Work<T> lastWork;
    private @Nullable String title;
    private Consumer<@Nullable Failure> ended = failure -> {};

    /** False once the value is cleared: a read that had just ended can no longer be cancelled, and still reports. */
    private boolean awaited;

    public Loadable(JobRunner jobs) {
        this.jobs = jobs;
        service = jobs.service(this::watchedWork, result -> receive(result, null), error -> receive(null, error));
    }

    /** Starts a check, whose value is true once it has passed. */
    public static Loadable<Boolean> checking(JobRunner jobs, Consumer<Job> check) {
        var passed = new Loadable<Boolean>(jobs);
        passed.load(job -> {
            check.accept(job);
            return true;
        });
        return passed;
    }

    /** Has the end of a long read announced like that of a job. */
    public Loadable<T> announcedAs(String name) {
        title = name;
        return this;
    }

    /** Reads a different value. The old value is cleared at once. */
    public void load(Work<T> work) {
        clear();
        update(work);
    }

    /** Reads the same value again. The old value stays until then, and is cleared if the read fails. */
    public void update(Work<T> work) {
        lastWork = work;
        if (title != null) {
            ended = jobs.timing(title);
        }
        progress.set(null);
        awaited = true;
        service.restart();
        loading.set(true);
    }

    /** Reads the value that belongs to {@code source} whenever that changes, and has no value while {@code source} is null. */
    public <S> void loadFor(ObservableValue<@Nullable S> source, BiFunction<S, Job, T> reading) {
        source.addListener((property, old, current) -> {
            if (current == null) {
                clear();
            } else {
                load(job -> reading.apply(current, job));
            }
        });
    }

    public void retry() {
        if (lastWork != null) {
            load(lastWork);
        }
    }

    public void clear() {
        service.cancel();
        settle(null, null);
    }

    public Optional<T> get() {
        return Optional.ofNullable(value.get());
    }

    public Optional<Failure> failure() {
        return Optional.ofNullable(failure.get());
    }

    public boolean isLoading() {
        return loading.get();
    }

    /** The action gets each new value, and null when the value is cleared. */
    public void onChange(Consumer<@Nullable T> action) {
        value.addListener((property, old, current) -> action.accept(current));
    }

    /** The action gets each new value. */
    public void onValue(Consumer<T> action) {
        onChange(current -> Optional.ofNullable(current).ifPresent(action));
    }

    /** Holds null while there is no value. */
    public <U> ObservableValue<U> map(Function<? super T, ? extends U> mapper) {
        return value.map(mapper);
    }

    public ObservableValue<T> orElse(T meanwhile) {
        return value.orElse(meanwhile);
    }

    public BooleanBinding loaded() {
        return value.isNotNull();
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

    /** The latest report of the read, for a view that polls it. */
    public Optional<Progress> progress() {
        return Optional.ofNullable(progress.get());
    }

    private Work<T> watchedWork() {
        Work<T> work = requireNonNull(lastWork);
        return job -> work.run(job.subJob(progress::set));
    }

    private void receive(@Nullable T result, @Nullable Failure error) {
        if (awaited) {
            ended.accept(error);
            settle(result, error);
        }
    }

    private void settle(@Nullable T result, @Nullable Failure error) {
        awaited = false;
        failure.set(error);
        value.set(result);
        // A listener may already have started the next read.
        loading.set(awaited);
    }
}
