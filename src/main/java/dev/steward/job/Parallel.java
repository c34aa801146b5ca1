package dev.steward.job;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Failure;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs several tasks at a time. It is meant for work that mostly waits for a server or a storage. */
public final class Parallel {
    private Parallel() {}

    /**
     * Returns the results in the order of the items. After a failure no further item starts, and the running items end
     * before it is thrown.
     */
    public static <T, R> List<R> map(Collection<T> items, int threads, Job job, Function<T, R> work) {
        List<T> all = List.copyOf(items);
        var results = new AtomicReferenceArray<R>(all.size());
        var next = new AtomicInteger();
        var failures = new ConcurrentLinkedQueue<Failure>();
        Runnable worker = () -> {
            for (int index; failures.isEmpty() && (index = next.getAndIncrement()) < all.size(); ) {
                try {
                    job.throwIfCancelled();
                    results.set(index, work.apply(all.get(index)));
                } catch (RuntimeException | Error thrown) {
                    failures.add(Failure.from(thrown));
                }
            }
        };
        List<CompletableFuture<Void>> helpers = IntStream.range(1, Math.min(threads, all.size()))
                .mapToObj(n -> inBackground(worker))
                .toList();
        worker.run();
        helpers.forEach(CompletableFuture::join);
        Optional.ofNullable(failures.peek()).ifPresent(Failure::raise);
        return IntStream.range(0, all.size()).mapToObj(results::get).toList();
    }

    public static <T> void forEach(Collection<T> items, int threads, Job job, Consumer<T> work) {
        map(items, threads, job, item -> {
            work.accept(item);
            return item;
        });
    }

    public static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, Parallel::onOwnThread);
    }

    /** Waits for the result, and throws the work's failure if it failed. */
    public static <T> T resultOf(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw Failure.from(requireNonNullElse(e.getCause(), e));
        }
    }

    public static void onOwnThread(Runnable work) {
        var thread = new Thread(work, "steward-parallel");
        thread.setDaemon(true);
        thread.start();
    }
}
