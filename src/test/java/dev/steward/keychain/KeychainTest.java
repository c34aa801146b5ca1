package dev.steward.keychain;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.testing.MemoryKeychain;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeychainTest implements KeychainContract {
    private final Keychain memory = new MemoryKeychain();

    @Override
    public Keychain keychain() {
        return memory;
    }

    @Test
    void itCanBeTurnedOff() {
        assertThatThrownBy(() -> SystemKeychain.of(Map.of("STEWARD_KEYCHAIN", "off")))
                .isInstanceOf(Keychain.Shut.class)
                .hasMessageContaining("STEWARD_KEYCHAIN turns it off");
        assertThatThrownBy(() -> SystemKeychain.of(Map.of("STEWARD_KEYCHAIN", "no")))
                .isInstanceOf(BadInput.class);
    }

    @Test
    void aBusThatIsGoneIsNamed(@TempDir Path folder) {
        assertThatThrownBy(
                        () -> new SecretService("unix:path=" + folder.resolve("bus")).requirePresent(Job.unwatched()))
                .isInstanceOf(Keychain.Shut.class)
                .hasMessageContaining("bus does not answer");
    }
}
