package dev.steward.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "Other systems have no DISPLAY to take away")
class NoDisplayTest {
    @Test
    void saysWhatIsMissingAndWhatWorksWithoutIt(@TempDir Path home) throws IOException {
        try (var steward = new StewardProcess(home, TestServers.environment(home), "--sandbox")) {
            assertThat(steward.exitCode()).isOne();
            assertThat(steward.err())
                    .contains("no display", "libgtk-3-0", "steward --sandbox locks list")
                    .doesNotContain("\tat ");
        }
    }
}
