package dev.steward.keychain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.Secret;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What every keychain does, the real ones and the one in memory alike. */
interface KeychainContract {
    Keychain keychain();

    @Test
    default void keepsReplacesAndDeletes() {
        Job job = Job.unwatched();
        String id = "test-" + UUID.randomUUID();
        var odd = new Secret(" pä$$ 'wo\"rd'\\ 😀\n");
        keychain().requirePresent(job);
        assertThat(keychain().read(id, job)).isEmpty();
        try {
            keychain().write(id, "Steward: a test", new Secret("first"), job);
            keychain().write(id, "Steward: a test", odd, job);
            assertThat(keychain().read(id, job)).contains(odd);
            assertThat(keychain().read(id + "-other", job)).isEmpty();
        } finally {
            keychain().delete(id, job);
        }
        assertThat(keychain().read(id, job)).isEmpty();
        keychain().delete(id, job);
    }
}
