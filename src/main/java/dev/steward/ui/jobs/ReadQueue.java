package dev.steward.ui.jobs;

import dev.steward.ui.model.Frames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;

/**
 * Starts the reads of the screens, about one for each processor at a time. Overview alone asks for more than a dozen, which
 * together would leave the JavaFX thread no processor. Use it only on that thread.
 */
final class ReadQueue implements Executor {
    private final Executor workers;
    private final Duration longestTurn;
    private final List<Runnable> asked = new ArrayList<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private int freeTurns;

    /** @param longestTurn a read that takes longer may be waiting for a host that does not answer, so it stops holding up the others */
    ReadQueue(Executor workers, int turns, Duration longestTurn) {
        this.longestTurn = longestTurn;
        this.workers = workers;
        freeTurns = turns;
    }

    /** The screen that asks is drawn first. */
    @Override
    public void execute(Runnable read) {
        if (asked.isEmpty()) {
            Frames.afterNext(this::admitAsked);
        }
        asked.add(read);
    }

    /**
     * The latest reads go ahead of those that earlier screens still wait for. The first of them starts even if no turn is free,
     * because a typed letter or a click must not wait for a slow server.
     */
    private void admitAsked() {
        asked.removeIf(read -> read instanceof Future<?> task && task.isCancelled());
        if (!asked.isEmpty()) {
            start(asked.remove(0));
        }
        waiting.addAll(0, asked);
        asked.clear();
        startWaiting();
    }

    private void startWaiting() {
        while (freeTurns > 0 && !waiting.isEmpty()) {
            start(waiting.remove(0));
        }
    }

    private void start(Runnable read) {
        freeTurns--;
        CompletableFuture<?> turn =
                CompletableFuture.runAsync(read, workers).orTimeout(longestTurn.toMillis(), TimeUnit.MILLISECONDS);
        var unused = turn.whenCompleteAsync((result, timeout) -> endTurn(), Platform::runLater);
    }

    private void endTurn() {
        freeTurns++;
        startWaiting();
    }
}
