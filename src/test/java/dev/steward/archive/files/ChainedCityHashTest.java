package dev.steward.archive.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChainedCityHashTest {
    @ParameterizedTest
    @CsvSource({"CODEC(LZ4), 1, 557036eda0fb0a277a7caf9b9c8d4dd6", "a, 5000, fd63dada02e587ac8f40fbe3c5d38761"})
    void givesWhatTheServerWrote(String text, int times, String checksum) throws IOException {
        var hash = new ChainedCityHash();
        for (int done = 0; done < times; done++) {
            hash.write(text.getBytes(UTF_8));
        }

        assertThat(hash.hex()).isEqualTo(checksum);
    }
}
