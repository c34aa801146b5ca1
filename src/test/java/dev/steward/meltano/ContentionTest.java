package dev.steward.meltano;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.meltano.state.StoredState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs alone: the protocol excludes others only while no writer stalls for a second. */
@Isolated
class ContentionTest extends EditCase {
    private static final int ROUNDS = 3;

    @Test
    void noIncrementIsLostBetweenStewardsAndMeltanos() {
        given("a", 0);
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Runnable> writers = List.of(
                this::incrementAsMeltano, this::incrementAsMeltano, this::incrementAsSteward, this::incrementAsSteward);

        writers.stream()
                .map(writer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, ROUNDS).forEach(round -> writer.run()), threads))
                .toList()
                .forEach(CompletableFuture::join);
        threads.shutdown();

        assertThat(stored()).containsExactly(state("a", writers.size() * ROUNDS));
        assertThat(locks()).isEmpty();
    }

    private void incrementAsMeltano() {
        new MeltanoWriter(scratch.session(), tables).withLock("a", () -> {
            int position = positionIn(connection.states(Job.unwatched()).get("a"));
            // Leaves room for a second holder to show itself.
            Job.unwatched().sleep(Duration.ofMillis(200));
            given("a", position + 1);
        });
    }

    private void incrementAsSteward() {
        while (true) {
            StoredState shown = connection.states(Job.unwatched()).get("a");
            try {
                apply(edits().edit("a", shown, object(at(positionIn(shown) + 1))));
                return;
            } catch (Refusal overtaken) {
                assertThat(overtaken.problem()).containsAnyOf("changed on the server", "could not be taken");
            }
        }
    }

    private static int positionIn(StoredState row) {
        return row.state().effective().at("/singer_state/bookmarks/s/offset").asInt();
    }
}
