package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import dev.steward.failure.Cancelled;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every storage does. */
public abstract class StorageContract {
    protected Storage storage;

    protected abstract Storage emptyStorage();

    @BeforeEach
    void create() {
        storage = emptyStorage();
    }

    @Test
    void givesBackWhatWasWrittenUnderAnyKey() throws IOException {
        String key = "b/metadata/odd%2Dnames%20+ é~.tar";
        storage.write(key, Content.of("old"));
        storage.write(key, Content.of("new"));
        storage.write("b/empty", Content.of(""));

        assertThat(read(key)).asString(UTF_8).isEqualTo("new");
        assertThat(read("b/empty")).isEmpty();
        assertThat(storage.keys("b")).containsExactlyInAnyOrder(key, "b/empty");
        assertThat(storage.exists(key)).isTrue();
        assertThat(storage.exists("b/empt")).isFalse();
        assertThat(storage.open("b/absent")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 3, 012",
        "4, 2, 45",
        "7, 3, 789",
        "7, 100, 789",
        "7, 9223372036854775807, 789",
        "4, 0, ''",
        "10, 5, ''",
        "99, 5, ''"
    })
    void readsARange(long offset, long length, String expected) throws IOException {
        storage.write("b/x", Content.of("0123456789"));

        try (InputStream in = storage.open("b/x", offset, length).orElseThrow()) {
            assertThat(in.readAllBytes()).asString(UTF_8).isEqualTo(expected);
        }
    }

    @Test
    void tellsAnEmptyObjectFromAnAbsentOne() throws IOException {
        storage.write("b/x/y", Content.of("0123456789"));
        storage.write("b/empty", Content.of(""));

        assertThat(storage.size("b/x/y")).hasValue(10);
        assertThat(storage.size("b/empty")).hasValue(0);
        assertThat(storage.size("b/x")).isEmpty();
        assertThat(storage.open("b/absent", 2, 3)).isEmpty();
        try (InputStream in = storage.open("b/empty", 0, 3).orElseThrow()) {
            assertThat(in.readAllBytes()).isEmpty();
        }
    }

    @Test
    void listsFilesApartFromPrefixesAndKeysUnderSeveralSegments() {
        Stream.of("z.zip", "a.tar.gz", "b/x/y/1", "b/x/y/deep/2", "b/x/yy/3")
                .forEach(key -> storage.write(key, Content.of("")));

        assertThat(storage.top().files()).containsExactly("a.tar.gz", "z.zip");
        assertThat(storage.prefixes()).containsExactly("b");
        assertThat(storage.keys("b/x/y")).containsExactlyInAnyOrder("b/x/y/1", "b/x/y/deep/2");
        assertThat(storage.keys("b/absent/y")).isEmpty();
        assertThat(storage.keys("z.zip")).isEmpty();
    }

    @Test
    void knowsWhenAnObjectWasWritten() {
        Instant yesterday = Instant.now().minus(Duration.ofDays(1));
        storage.write("b/x", Content.of(""));

        assertThat(storage.modifiedAt("b/x").orElseThrow()).isBetween(yesterday, yesterday.plus(Duration.ofDays(2)));
        assertThat(storage.modifiedAt("b")).isEmpty();
        assertThat(storage.modifiedAt("b/absent")).isEmpty();
    }

    @Test
    void takesAnObjectOfSeveralParts() throws IOException {
        byte[] large = new byte[(17 << 20) + 3];
        new Random(1).nextBytes(large);
        storage.write("b/large", out -> out.write(large));

        assertThat(Digests.sha256Of(read("b/large"))).isEqualTo(Digests.sha256Of(large));
    }

    @Test
    void aFailedWriteLeavesTheOldObjectAndNoLitter() throws IOException {
        storage.write("b/x", Content.of("old"));

        assertThatThrownBy(() -> storage.write("b/x", out -> {
                    out.write(new byte[9 << 20]);
                    throw new Cancelled();
                }))
                .isInstanceOf(Cancelled.class);

        assertThat(read("b/x")).asString(UTF_8).isEqualTo("old");
        assertThat(storage.keys("b")).containsExactly("b/x");
    }

    @Test
    void listsMoreThanOnePage() {
        List<String> names =
                IntStream.range(0, 1003).mapToObj("n%04d"::formatted).toList();
        Parallel.forEach(names, 8, Job.unwatched(), name -> storage.write(name + "/x", Content.of("")));

        assertThat(storage.prefixes()).isEqualTo(names);
    }

    @Test
    void deletesOnePrefixAndNotItsNamesake() {
        Stream.of("b/x", "b/y/z", "b2/x").forEach(key -> storage.write(key, Content.of("")));
        storage.delete("b/absent");
        storage.deleteAll("b");

        assertThat(storage.prefixes()).containsExactly("b2");
        assertThat(storage.claim("b")).isTrue();
        assertThat(storage.claim("b2")).isFalse();
    }

    @Test
    void oneOfManyClaimsWins() {
        assertThat(Parallel.map(IntStream.range(0, 8).boxed().toList(), 8, Job.unwatched(), n -> storage.claim("b")))
                .containsOnlyOnce(true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "b/../../x", "/etc/x", "b\\..\\x", ""})
    void noKeyLeadsOutside(String key) {
        assertThatThrownBy(() -> storage.write(key, Content.of(""))).isInstanceOf(BadInput.class);
    }

    private byte[] read(String key) throws IOException {
        try (InputStream in = storage.open(key).orElseThrow()) {
            return in.readAllBytes();
        }
    }
}
