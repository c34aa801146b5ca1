package dev.steward.extract;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.DataPart;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartQueueTest {
    private final Semaphore room = new Semaphore(2);
    private final List<String> begun = new CopyOnWriteArrayList<>();

    @Test
    void preparesOnePartAheadAndKeepsTheOrder() {
        try (var queue = queue(false, (part, job) -> part.name())) {
            assertThat(queue.next()).isEqualTo("a");
            eventually().until(() -> begun.equals(List.of("a", "b")));
            assertThat(room.availablePermits()).isZero();
            assertThat(List.of(queue.next(), queue.next())).containsExactly("b", "c");
        }
        assertThat(room.availablePermits()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void preparesNothingAheadInASequentialBackupOrWithoutRoom(boolean sequential, int taken) {
        room.acquireUninterruptibly(taken);
        try (var queue = queue(sequential, (part, job) -> part.name())) {
            assertThat(List.of(queue.next(), queue.next())).containsExactly("a", "b");
        }
        assertThat(begun).containsExactly("a", "b");
        assertThat(room.availablePermits()).isEqualTo(2 - taken);
    }

    @Test
    void aFailureIsThrownAtItsTurn() {
        try (var queue = queue(false, (part, job) -> {
            if (part.name().equals("b")) {
                throw new Failure("Part b is damaged.", "");
            }
            return part.name();
        })) {
            assertThat(queue.next()).isEqualTo("a");
            assertThatThrownBy(queue::next).hasMessageContaining("Part b is damaged");
        }
        assertThat(room.availablePermits()).isEqualTo(2);
    }

    @Test
    void closingStopsThePartAhead() {
        try (var queue = queue(false, (part, job) -> {
            while (part.name().equals("b")) {
                job.advance(0);
                job.pause();
            }
            return part.name();
        })) {
            assertThat(queue.next()).isEqualTo("a");
        }
        assertThat(room.availablePermits()).isEqualTo(2);
    }

    private PartQueue<String> queue(boolean sequential, BiFunction<DataPart, Job, String> preparing) {
        return new PartQueue<>(
                Stream.of("a", "b", "c")
                        .<DataPart>map(name -> new Named(name, sequential, 0, "", false))
                        .toList(),
                (part, job) -> {
                    begun.add(part.name());
                    return preparing.apply(part, job);
                },
                room,
                Job.unwatched());
    }

    private record Named(String name, boolean isSequential, long bytes, String whyUnreadable, boolean hasProjections)
            implements DataPart {
        @Override
        public void check(Job job) {}

        @Override
        public void unpackInto(Path folder, Job job) {}
    }
}
