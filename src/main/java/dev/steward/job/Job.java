package dev.steward.job;

import dev.steward.failure.Cancelled;
import java.time.Duration;
import java.util.function.Consumer;

/** The link between long work and whoever waits for it. Any thread may report or cancel. */
public final class Job {
    private static final Duration CANCEL_CHECK = Duration.ofMillis(25);

    private final Consumer<Progress> listener;
    private volatile boolean cancelled;
    private Progress progress = new Progress("", 0, 0, Progress.Unit.ITEMS, Duration.ZERO);
    private long phaseStart = System.nanoTime();

    /** @param listener called on the worker's thread */
    public Job(Consumer<Progress> listener) {
        this.listener = listener;
    }

    /** For work that nobody watches, or that must run to its end after a cancel. */
    public static Job unwatched() {
        return new Job(progress -> {});
    }

    /** Starts a phase of unknown length. */
    public void begin(String activity) {
        begin(activity, 0, Progress.Unit.ITEMS);
    }

    public synchronized void begin(String activity, long total, Progress.Unit unit) {
        phaseStart = System.nanoTime();
        report(new Progress(activity, 0, total, unit, Duration.ZERO));
    }

    /** Says what the current phase is at, without restarting its count. */
    public synchronized void describe(String activity) {
        update(activity, progress.done());
    }

    public synchronized void advance(long amount) {
        advanceTo(progress.done() + amount);
    }

    public synchronized void advanceTo(long done) {
        update(progress.activity(), done);
    }

    public void cancel() {
        cancelled = true;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw new Cancelled();
        }
    }

    /** Sleeps for a moment between two looks at something that is being waited for. */
    public void pause() {
        throwIfCancelled();
        try {
            Thread.sleep(CANCEL_CHECK.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Cancelled();
        }
    }

    public void sleep(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        while (System.nanoTime() - end < 0) {
            pause();
        }
    }

    private void update(String activity, long done) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - phaseStart);
        report(new Progress(activity, done, progress.total(), progress.unit(), elapsed));
    }

    private void report(Progress next) {
        progress = next;
        listener.accept(next);
    }
}
