package dev.steward.extract;

import dev.steward.archive.DataPart;
import dev.steward.failure.Cancelled;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Hands out the parts of one partition in their order. If there is room, it gets the next part ready while the last is in use. */
final class PartQueue<T> implements AutoCloseable {
    private final Queue<DataPart> waiting;
    private final BiFunction<DataPart, Job, T> preparing;
    private final Semaphore room;
    private final Job job;
    private @Nullable CompletableFuture<T> ahead;
    private boolean hasOneInUse;
    private volatile boolean closed;

    /** Each part takes one permit of the room, until the next call of {@link #next} or the end. */
    PartQueue(List<DataPart> parts, BiFunction<DataPart, Job, T> preparing, Semaphore room, Job job) {
        waiting = new ArrayDeque<>(parts);
        this.preparing = preparing;
        this.room = room;
        this.job = job;
    }

    T next() {
        releaseTheLast();
        CompletableFuture<T> begun = ahead;
        ahead = null;
        while (begun == null && !room.tryAcquire()) {
            job.pause();
        }
        hasOneInUse = true;
        T part = begun == null ? preparing.apply(waiting.remove(), job) : Parallel.resultOf(begun);
        if (!waiting.isEmpty() && !waiting.element().isSequential() && room.tryAcquire()) {
            DataPart following = waiting.remove();
            Job untilClosed = job.subJob(progress -> {
                if (closed) {
                    throw new Cancelled();
                }
            });
            ahead = CompletableFuture.supplyAsync(() -> preparing.apply(following, untilClosed), Parallel::onOwnThread);
        }
        return part;
    }

    /** Waits for the work on a part that will not be used, because it writes into the scratch folder. */
    @Override
    public void close() {
        closed = true;
        releaseTheLast();
        if (ahead != null) {
            ahead.handle((part, failure) -> true).join();
            room.release();
        }
    }

    private void releaseTheLast() {
        if (hasOneInUse) {
            room.release();
        }
        hasOneInUse = false;
    }
}
