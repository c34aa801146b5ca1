package dev.steward.app;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Turns Ctrl+C and SIGTERM into a cancel, so that running work can stop its query, tidy up and be journalled. */
final class Signals {
    private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(30);
    private static final int FAILED = 1;

    private final CompletableFuture<Boolean> received = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    CompletableFuture<?> received() {
        return received;
    }

    /** Runs the program and ends the process with its exit code. */
    void exitAfter(IntSupplier program, Runnable cancel) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopProgram(cancel), "steward-signal"));
        try {
            exitCode.complete(program.getAsInt());
        } finally {
            exitCode.complete(FAILED);
        }
        System.exit(exitCode.join());
    }

    private void stopProgram(Runnable cancel) {
        if (!exitCode.isDone()) {
            cancel.run();
            received.complete(true);
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(FAILED, CLEAN_UP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }
    }
}
