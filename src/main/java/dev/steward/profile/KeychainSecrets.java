package dev.steward.profile;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that one profile or repository has in the keychain. Its file holds only their random IDs. Without an ID, Steward never
 * opens the keychain.
 *
 * @param ids by the kind of secret
 */
public record KeychainSecrets(Supplier<Keychain> keychain, Map<String, String> ids) {
    public static final KeychainSecrets NONE = new KeychainSecrets(
            () -> {
                throw new IllegalStateException("Nothing is kept");
            },
            Map.of());

    /** Takes the IDs as a saved file has them; null if it has none. */
    public static KeychainSecrets of(@Nullable Map<String, String> ids, Supplier<Keychain> keychain) {
        return ids == null || ids.isEmpty() ? NONE : new KeychainSecrets(keychain, new TreeMap<>(ids));
    }

    public boolean has(String kind) {
        return ids.containsKey(kind);
    }

    /** Empty if none was kept, or it has been removed from the keychain since. */
    public Secret find(String kind, Job job) {
        String id = ids.get(kind);
        return id == null ? Secret.NONE : keychain.get().read(id, job).orElse(Secret.NONE);
    }

    /** Returns the fallback if the keychain does not have the secret or cannot be opened. */
    public Secret findOr(Secret fallback, String kind, Job job) {
        try {
            Secret found = find(kind, job);
            return found.isEmpty() ? fallback : found;
        } catch (Keychain.Shut shut) {
            if (fallback.isEmpty()) {
                throw shut;
            }
            return fallback;
        }
    }

    /** Stores the secret under a new ID, so that the saved entry keeps working until the entry is replaced. */
    public KeychainSecrets with(String kind, String label, Secret secret, Supplier<Keychain> into, Job job) {
        if (find(kind, job).equals(secret)) {
            return this;
        }
        String id = UUID.randomUUID().toString();
        into.get().write(id, "Steward: " + label, secret, job);
        var all = new TreeMap<>(ids);
        all.put(kind, id);
        return new KeychainSecrets(into, all);
    }

    /** Keeps the IDs of these kinds only. The other secrets stay in the keychain. */
    public KeychainSecrets only(Predicate<String> kinds) {
        var left = new TreeMap<>(ids);
        left.keySet().removeIf(kinds.negate());
        return left.isEmpty() ? NONE : new KeychainSecrets(keychain, left);
    }

    /** Removes these secrets from the keychain, except those that another entry still uses. */
    public void deleteUnlessIn(List<KeychainSecrets> others, Job job) {
        try {
            ids.values().stream()
                    .filter(id -> others.stream().noneMatch(other -> other.ids.containsValue(id)))
                    .forEach(id -> keychain.get().delete(id, job));
        } catch (Keychain.Shut shut) {
            throw new Failure(
                    "The change is saved, but a secret that is no longer needed is still in the keychain. "
                            + shut.problem(),
                    "You can delete it with the system's keychain tool. Its name begins with \"Steward\".",
                    shut.detail());
        }
    }
}
