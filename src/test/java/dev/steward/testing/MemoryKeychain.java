package dev.steward.testing;

import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.Secret;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** In place of the user's own keychain, which no ordinary test may touch. It passes the same contract. */
public final class MemoryKeychain implements Keychain {
    public final Map<String, Secret> secrets = new ConcurrentHashMap<>();
    public volatile boolean locked;

    @Override
    public void requirePresent(Job job) {}

    @Override
    public Optional<Secret> read(String id, Job job) {
        return Optional.ofNullable(open().get(id));
    }

    @Override
    public void write(String id, String label, Secret secret, Job job) {
        open().put(id, secret);
    }

    @Override
    public void delete(String id, Job job) {
        open().remove(id);
    }

    private Map<String, Secret> open() {
        if (locked) {
            throw Shut.locked("");
        }
        return secrets;
    }
}
