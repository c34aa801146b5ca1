package dev.steward.ui.jobs;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Work;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.Observable;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.concurrent.Task;

/** Runs work off the JavaFX thread and hands its end back to that thread. No work starts without a failure handler. */
public final class JobRunner {
    private static final int FINISHED_JOBS_KEPT = 50;

    private final ObservableList<JobItem> listed =
            FXCollections.observableArrayList(item -> new Observable[] {item.statusProperty()});
    private final ObservableList<JobItem> running = listed.filtered(JobItem::isRunning);
    private final Set<Job> unfinished = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "steward-job");
        thread.setDaemon(true);
        return thread;
    });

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
        submit(
                item.job(),
                work,
                result -> {
                    item.succeeded(outcome.apply(result));
                    onSuccess.accept(result);
                },
                failure -> {
                    item.failed(failure);
                    onFailure.accept(failure);
                });
        return item;
    }

    /** Starts work that only reads, and whose screen shows its own loading state. */
    public <T> Job read(Work<T> work, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        Job job = Job.unwatched();
        submit(job, work, onSuccess, onFailure);
        return job;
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
