package dev.steward.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest {
    @ParameterizedTest
    @CsvSource({"0, 0 B", "999, 999 B", "1500, 1.5 kB", "9960, 10 kB", "999600, 1.0 MB", "212000000, 212 MB"})
    void sizes(long bytes, String words) {
        assertThat(Amounts.bytes(bytes)).isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0 s",
        "59, 59 s",
        "125, 2 min 5 s",
        "-180, 3 min",
        "725, 12 min",
        "12000, 3 h 20 min",
        "90000, 1 d 1 h"
    })
    void spans(long seconds, String words) {
        assertThat(Times.span(Duration.ofSeconds(seconds))).isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource({"20, just now", "125, 2 min ago", "12000, 3 h ago", "-7300, in 2 h"})
    void relativeTimes(long age, String words) {
        assertThat(Times.relative(Instant.EPOCH, Instant.ofEpochSecond(age))).isEqualTo(words);
    }

    @Test
    void progressGivesPaceAndTimeLeft() {
        assertThat(new Progress("", 680_000_000, 1_000_000_000, Progress.Unit.BYTES, 0, Duration.ofSeconds(17))
                        .figures())
                .isEqualTo("68% · 40 MB/s · 8 s left");
        assertThat(new Progress("", 250, 1000, Progress.Unit.ITEMS, 0, Duration.ofMillis(10)).figures())
                .isEqualTo("25% · 250 of 1,000");
        assertThat(new Progress("", 5, 0, Progress.Unit.ITEMS, 0, Duration.ofSeconds(9)).figures())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2026-01-02T03:04:05.9Z, 2026-01-02 03:04:05 UTC",
        "0987-12-31T23:00:00Z, 0987-12-31 23:00:00 UTC",
        "+12026-10-10T00:00:00Z, 12026-10-10 00:00:00 UTC"
    })
    void exactTimes(Instant time, String words) {
        assertThat(Times.exact(time)).isEqualTo(words);
    }

    @Test
    void onlyControlCharactersAndStrayBytesAreEscaped() {
        assertThat(Stream.of("a b?~", "é", "a\177", "a\33", Utf8.decode(new byte[] {'a', -1}))
                        .map(text -> Utf8.escaped(text, "")))
                .containsExactly("a b?~", "é", "a\\x7f", "a\\x1b", "a\\xff");
    }
}
