package dev.steward.ui.jobs;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.ui.model.Messages;
import java.util.concurrent.atomic.AtomicReference;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyDoubleProperty;
import javafx.beans.property.ReadOnlyDoubleWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.jspecify.annotations.Nullable;

/** A job as the window shows it. */
public final class JobItem {
    /** What a progress bar takes for "unknown". */
    private static final double INDETERMINATE = -1;

    public enum Status {
        RUNNING,
        CANCELLING,
        DONE,
        FAILED,
        CANCELLED
    }

    private final String title;
    private final Job job = new Job(this::report);
    private final AtomicReference<@Nullable Progress> unshown = new AtomicReference<>();
    private final ReadOnlyObjectWrapper<Status> status = new ReadOnlyObjectWrapper<>(Status.RUNNING);
    private final ReadOnlyStringWrapper message = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper figures = new ReadOnlyStringWrapper("");
    private final ReadOnlyDoubleWrapper fraction = new ReadOnlyDoubleWrapper(INDETERMINATE);

    JobItem(String title) {
        this.title = title;
        message.set(title);
    }

    public String title() {
        return title;
    }

    public ReadOnlyObjectProperty<Status> statusProperty() {
        return status.getReadOnlyProperty();
    }

    /** What it is doing, or how it ended. */
    public ReadOnlyStringProperty messageProperty() {
        return message.getReadOnlyProperty();
    }

    public ReadOnlyStringProperty figuresProperty() {
        return figures.getReadOnlyProperty();
    }

    public ReadOnlyDoubleProperty fractionProperty() {
        return fraction.getReadOnlyProperty();
    }

    public boolean isRunning() {
        return status.get() == Status.RUNNING || status.get() == Status.CANCELLING;
    }

    public void cancel() {
        if (status.get() == Status.RUNNING) {
            job.cancel();
            message.set(Messages.of("jobItem.stopping"));
            status.set(Status.CANCELLING);
        }
    }

    Job job() {
        return job;
    }

    void succeeded(String outcome) {
        end(Status.DONE, outcome);
    }

    void failed(Failure failure) {
        if (failure instanceof Cancelled) {
            end(Status.CANCELLED, failure.problem() + (" " + failure.remedy().advice()).stripTrailing());
        } else {
            end(Status.FAILED, failure.problem());
        }
    }

    private void end(Status outcome, String words) {
        message.set(words);
        figures.set("");
        fraction.set(1);
        status.set(outcome);
    }

    /** However fast a worker reports, at most one update waits for the JavaFX thread. */
    private void report(Progress progress) {
        if (unshown.getAndSet(progress) == null) {
            Platform.runLater(this::showLatest);
        }
    }

    private void showLatest() {
        Progress progress = unshown.getAndSet(null);
        if (progress != null && status.get() == Status.RUNNING) {
            message.set(progress.activity());
            figures.set(progress.figures());
            fraction.set(progress.fraction().orElse(INDETERMINATE));
        }
    }
}
