package dev.steward.job;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Makes it possible to cancel the wait for a call that cannot be interrupted, such as a DNS look-up. */
public final class Blocking {
    private Blocking() {}

    /** Runs the call on its own thread. After a cancel, that thread runs on until the call ends. */
    public static <T> T call(Job job, Supplier<T> call) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(call, Parallel::onOwnThread);
        return await(result, job);
    }

    public static <T> T await(Future<T> result, Job job) {
        while (true) {
            job.throwIfCancelled();
            try {
                return result.get(25, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                // The loop checks for a cancel, and waits again.
            } catch (ExecutionException e) {
                throw Failure.from(requireNonNullElse(e.getCause(), e));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Cancelled();
            }
        }
    }
}
