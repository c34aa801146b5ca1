package dev.steward.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Progress;
import java.time.Duration;
import java.time.Instant;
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
}
