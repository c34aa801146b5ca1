package dev.steward.ui.jobs;

import dev.steward.diagnostics.Log;
import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Work;
import dev.steward.ui.model.Messages;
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
import java.util.function.Supplier;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.concurrent.Service;
import javafx.concurrent.Task;
import org.jspecify.annotations.Nullable;

/** Runs work in the background, and hands its result or failure to the JavaFX thread. All work needs a failure handler. */
public final class JobRunner {
    private static final int FINISHED_JOBS_KEPT = 50;

    /** A job that takes longer is announced when it ends, because the user has probably turned to something else. */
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

    private final ReadQueue reads =
            new ReadQueue(this::execute, Runtime.getRuntime().availableProcessors(), Duration.ofSeconds(1));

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
            if (!item.job().isCancelled()) {
                announceIfLong(item, start);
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
        submit(job, work, onSuccess, failure -> onFailure.accept(loggedIfBug(failure)));
        return job;
    }

    /** Like {@link #read}, for brief work that has no result. */
    public void run(Consumer<Job> work, Runnable onSuccess, Consumer<Failure> onFailure) {
        read(
                job -> {
                    work.accept(job);
                    return true;
                },
                done -> onSuccess.run(),
                onFailure);
    }

    /** A service that runs this work afresh at each restart. Restarting or cancelling it cancels the job under way. */
    <T> Service<T> service(Supplier<Work<T>> work, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        Service<T> service = new Service<>() {
            @Override
            protected Task<T> createTask() {
                return new JobTask<>(Job.unwatched(), work.get());
            }
        };
        service.setExecutor(reads);
        service.setOnSucceeded(event -> onSuccess.accept(service.getValue()));
        service.setOnFailed(event -> onFailure.accept(loggedIfBug(Failure.from(service.getException()))));
        return service;
    }

    /** Starts to time a read that the user waits for. The result takes its failure, or null, when it ends. */
    Consumer<@Nullable Failure> timing(String title) {
        Instant start = clock.instant();
        return failure -> {
            var item = new JobItem(title);
            if (failure == null) {
                item.succeeded(Messages.of("jobItem.ready"));
            } else {
                item.failed(failure);
            }
            announceIfLong(item, start);
        };
    }

    private void announceIfLong(JobItem ended, Instant start) {
        if (clock.instant().isAfter(start.plus(LONG))) {
            lastLongJob.set(ended);
        }
    }

    /** For an error that no job has logged. */
    public void logBug(Failure bug) {
        execute(() -> log.failure("The window", bug));
    }

    /** For what happens outside any job. */
    public void log(String line) {
        execute(() -> log.note(line));
    }

    /** The latest job that took long and was not cancelled. */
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

    /** A read is repeated every few seconds, so an expected failure is only shown on its screen. */
    private Failure loggedIfBug(Failure failure) {
        if (failure instanceof Bug) {
            logBug(failure);
        }
        return failure;
    }

    /** The user cancels the job and not the task, because a cancelled task would drop the account of what was done. */
    private <T> void submit(Job job, Work<T> work, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        var task = new JobTask<>(job, work);
        task.setOnSucceeded(event -> onSuccess.accept(task.getValue()));
        task.setOnFailed(event -> onFailure.accept(Failure.from(task.getException())));
        execute(task);
    }

    private void execute(Runnable work) {
        if (!workers.isShutdown()) {
            workers.execute(work);
        }
    }

    private final class JobTask<T> extends Task<T> {
        private final Job job;
        private final Work<T> work;

        JobTask(Job job, Work<T> work) {
            this.job = job;
            this.work = work;
            unfinished.add(job);
        }

        @Override
        protected T call() {
            return work.run(job);
        }

        /** The job stops at a safe point. An interrupt would close any file that the worker is writing. */
        @Override
        public boolean cancel(boolean mayInterrupt) {
            if (!isDone()) {
                job.cancel();
            }
            return super.cancel(false);
        }

        @Override
        protected void done() {
            unfinished.remove(job);
        }
    }
}
