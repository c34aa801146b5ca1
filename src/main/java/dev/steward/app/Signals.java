package dev.steward.app;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Turns Ctrl+C and SIGTERM into a cancel, so that running work can stop its query, tidy up and be journalled. */
final class Signals {
    private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(30);
    private static final int FAILED = 1;

    private final List<Runnable> reactions = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    void onSignal(Runnable reaction) {
        reactions.add(reaction);
    }

    /** Runs the program and ends the process with its exit code. */
    void exitAfter(IntSupplier program) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopProgram, "steward-signal"));
        try {
            exitCode.complete(program.getAsInt());
        } finally {
            exitCode.complete(FAILED);
        }
        System.exit(exitCode.join());
    }

    private void stopProgram() {
        if (!exitCode.isDone()) {
            reactions.forEach(Runnable::run);
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(FAILED, CLEAN_UP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }
    }
}
