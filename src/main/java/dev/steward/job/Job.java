package dev.steward.job;

import dev.steward.failure.Cancelled;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The link between long work and whoever waits for it. Any thread may report or cancel. */
public final class Job {
    private static final Duration CANCEL_CHECK = Duration.ofMillis(25);

    private final Consumer<Progress> listener;
    private final AtomicBoolean cancelled;
    private final Bandwidth bandwidth;
    private Progress progress = new Progress("", 0, 0, Progress.Unit.ITEMS, 0, Duration.ZERO);
    private long phaseStart = System.nanoTime();
    private long lastReport = phaseStart;

    /** @param listener called on the worker's thread */
    public Job(Consumer<Progress> listener) {
        this(listener, new AtomicBoolean(), Bandwidth.UNLIMITED);
    }

    private Job(Consumer<Progress> listener, AtomicBoolean cancelled, Bandwidth bandwidth) {
        this.bandwidth = bandwidth;
        this.listener = listener;
        this.cancelled = cancelled;
    }

    /** Creates a job for a part of this work that reports its own progress. Cancelling either job cancels both. */
    public Job subJob(Consumer<Progress> own) {
        return new Job(own, cancelled, bandwidth);
    }

    /** The same work, in which {@link #pace} keeps to this limit. */
    public Job limitedBy(Bandwidth limit) {
        return new Job(listener, cancelled, limit);
    }

    /** The same work, which waits whenever its progress in bytes is faster than this limit. */
    public Job withProgressLimitedBy(Bandwidth limit) {
        var counted = new AtomicLong();
        return subJob(report -> {
            listener.accept(report);
            long bytes = report.done() - counted.getAndSet(report.done());
            if (report.unit() == Progress.Unit.BYTES && bytes > 0) {
                sleep(limit.charge(bytes));
            }
        });
    }

    /** Waits for as long as these bytes take at the job's bandwidth. */
    public void pace(long bytes) {
        Duration wait = bandwidth.charge(bytes);
        if (!wait.isZero()) {
            sleep(wait);
            // A slow transfer is not a stalled one.
            advance(0);
        }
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
        report(new Progress(activity, 0, total, unit, 0, Duration.ZERO));
    }

    /** Changes the description of the current phase without restarting its count. */
    public synchronized void describe(String activity) {
        update(activity, progress.done(), progress.total(), progress.beside());
    }

    public synchronized void advance(long amount) {
        advance(amount, 0);
    }

    public synchronized void advance(long amount, long beside) {
        update(progress.activity(), progress.done() + amount, progress.total(), progress.beside() + beside);
    }

    /** Removes work that is already done from the total, so that the speed and the time left stay correct. */
    public synchronized void reduceTotal(long amount) {
        update(progress.activity(), progress.done(), Math.max(0, progress.total() - amount), progress.beside());
    }

    /** The time since the last progress report. */
    public synchronized Duration quietFor() {
        return Duration.ofNanos(System.nanoTime() - lastReport);
    }

    public synchronized void advanceTo(long done) {
        advance(done - progress.done());
    }

    public void cancel() {
        cancelled.set(true);
    }

    public boolean isCancelled() {
        return cancelled.get();
    }

    public void throwIfCancelled() {
        if (isCancelled()) {
            throw new Cancelled();
        }
    }

    /** Sleeps briefly in a polling loop, and throws if the job was cancelled. */
    public void pause() {
        pause(CANCEL_CHECK);
    }

    /** The same, for a loop that should notice its end sooner. */
    public void pause(Duration time) {
        throwIfCancelled();
        try {
            Thread.sleep(time.toMillis());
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

    private void update(String activity, long done, long total, long beside) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - phaseStart);
        report(new Progress(activity, done, total, progress.unit(), beside, elapsed));
    }

    private void report(Progress next) {
        progress = next;
        lastReport = System.nanoTime();
        listener.accept(next);
    }
}
