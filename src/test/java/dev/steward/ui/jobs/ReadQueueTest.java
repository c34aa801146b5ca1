package dev.steward.ui.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.Fx;
import dev.steward.ui.model.Frames;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadQueueTest {
    private final BlockingQueue<Runnable> started = new LinkedBlockingQueue<>();
    private final List<String> done = new CopyOnWriteArrayList<>();

    @BeforeEach
    void startToolkit() throws TimeoutException {
        Fx.start();
    }

    @Test
    void theReadsOfTheLatestScreenGoFirstInTheOrderInWhichItAsked() throws InterruptedException {
        var queue = new ReadQueue(started::add, 1, Duration.ofDays(1));
        var second = new CompletableFuture<Boolean>();
        Fx.run(() -> {
            ask(queue, "earlier 1", "earlier 2");
            Frames.afterNext(() -> {
                ask(queue, "later 1", "later 2");
                Frames.afterNext(() -> second.complete(true));
            });
        });
        second.join();

        for (int read = 0; read < 4; read++) {
            started.take().run();
        }

        assertThat(done).containsExactly("earlier 1", "later 1", "later 2", "earlier 2");
    }

    @Test
    void aReadThatNeverEndsDoesNotKeepTheNextFromRunning() throws InterruptedException {
        var queue = new ReadQueue(started::add, 1, Duration.ofMillis(1));
        Fx.run(() -> ask(queue, "stuck", "next"));

        started.take();
        started.take().run();

        assertThat(done).containsExactly("next");
    }

    @Test
    void theReadForATypedLetterStartsWhileEveryTurnIsTaken() throws InterruptedException {
        var queue = new ReadQueue(started::add, 1, Duration.ofDays(1));
        Fx.run(() -> ask(queue, "stuck", "behind it"));
        started.take();

        var overtaken = new FutureTask<>(() -> done.add("first letter"));
        Fx.run(() -> {
            queue.execute(overtaken);
            overtaken.cancel(false);
            ask(queue, "second letter");
        });
        started.take().run();

        assertThat(done).containsExactly("second letter");
    }

    private void ask(ReadQueue queue, String... names) {
        Stream.of(names).forEach(name -> queue.execute(() -> done.add(name)));
    }
}
