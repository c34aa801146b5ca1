package dev.steward.ui.jobs;

import dev.steward.diagnostics.Log;
import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.concurrent.Task;
import org.jspecify.annotations.Nullable;

/** Runs work off the JavaFX thread and hands its end back to that thread. No work starts without a failure handler. */
public final class JobRunner {
    private static final int FINISHED_JOBS_KEPT = 50;

    /** After this long, the user has turned to something else. */
    private static final Duration LONG = Duration.ofSeconds(10);

    private final Log log;
    private final Clock clock;
    private final ObjectProperty<@Nullable JobItem> lastLongJob = new SimpleObjectProperty<>();

    private final ObservableList<JobItem> listed =
            FXCollections.observableArrayList(item -> new Observable[] {item.statusProperty()});
    private final ObservableList<JobItem> running = listed.filtered(JobItem::isRunning);
    private final Set<Job> unfinished = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "steward-job");
        thread.setDaemon(true);
        return thread;
    });

    public JobRunner(Log log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /**
     * Starts work that the user asked for. It appears in the job bar, and closing the window asks about it.
     *
     * @param outcome words the result for the list of finished jobs
     */
    public <T> JobItem start(
            String title,
            Work<T> work,
            Function<T, String> outcome,
            Consumer<T> onSuccess,
            Consumer<Failure> onFailure) {
        var item = new JobItem(title);
        listed.add(0, item);
        listed.removeAll(listed.stream()
                .filter(other -> !other.isRunning())
                .skip(FINISHED_JOBS_KEPT)
                .toList());
        Instant start = clock.instant();
        Runnable announce = () -> {
            if (!item.job().isCancelled() && clock.instant().isAfter(start.plus(LONG))) {
                lastLongJob.set(item);
            }
        };
        submit(
                item.job(),
                logged(title, work),
                result -> {
                    item.succeeded(outcome.apply(result));
                    onSuccess.accept(result);
                    announce.run();
                },
                failure -> {
                    item.failed(failure);
                    onFailure.accept(failure);
                    announce.run();
                });
        return item;
    }

    /** Starts work that only reads, and whose screen shows its own loading state. */
    public <T> Job read(Work<T> work, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        Job job = Job.unwatched();
        submit(job, work, onSuccess, failure -> {
            // A read is repeated every few seconds, and its screen shows what is expected to go wrong.
            if (failure instanceof Bug) {
                logBug(failure);
            }
            onFailure.accept(failure);
        });
        return job;
    }

    /** For an error that no job has logged. */
    public void logBug(Failure bug) {
        if (!workers.isShutdown()) {
            workers.execute(() -> log.failure("The window", bug));
        }
    }

    /** For what happens outside any job. */
    public void log(String line) {
        if (!workers.isShutdown()) {
            workers.execute(() -> log.note(line));
        }
    }

    /** The latest that took long and ended by itself. */
    public ReadOnlyObjectProperty<@Nullable JobItem> lastLongJobProperty() {
        return lastLongJob;
    }

    /** Newest first. */
    public ObservableList<JobItem> listed() {
        return listed;
    }

    public ObservableList<JobItem> running() {
        return running;
    }

    /** Cancels all work and gives it time to tidy up. Not for the JavaFX thread. */
    public void shutDown(Duration patience) {
        unfinished.forEach(Job::cancel);
        workers.shutdown();
        try {
            workers.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> Work<T> logged(String title, Work<T> work) {
        return job -> {
            log.note(title + ": started");
            try {
                T result = work.run(job);
                log.note(title + ": done");
                return result;
            } catch (RuntimeException | Error thrown) {
                log.failure(title, Failure.from(thrown));
                throw thrown;
            }
        };
    }

    /** Cancel goes through the job and not the task, because a cancelled task would drop the account of what was done. */
    private <T> void submit(Job job, Work<T> work, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        Task<T> task = new Task<>() {
            @Override
            protected T call() {
                try {
                    return work.run(job);
                } finally {
                    unfinished.remove(job);
                }
            }
        };
        task.setOnSucceeded(event -> onSuccess.accept(task.getValue()));
        task.setOnFailed(event -> onFailure.accept(Failure.from(task.getException())));
        if (!workers.isShutdown()) {
            unfinished.add(job);
            workers.execute(task);
        }
    }
}
