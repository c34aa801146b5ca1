package dev.steward.profile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The secrets that one profile or repository has in the keychain. Its file holds only their random IDs, so what has none never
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

    /** From an entry of a saved list. */
    public static KeychainSecrets fromJson(JsonNode entry, Supplier<Keychain> keychain) {
        JsonNode field = entry.path("keychain");
        if (!field.isMissingNode() && !(field.isObject() && field.valueStream().allMatch(JsonNode::isTextual))) {
            throw new BadInput("\"keychain\" is not a list of IDs.", "");
        }
        var ids = new TreeMap<String, String>();
        field.properties().forEach(id -> ids.put(id.getKey(), id.getValue().asText()));
        return ids.isEmpty() ? NONE : new KeychainSecrets(keychain, ids);
    }

    public ObjectNode toJson() {
        ObjectNode json = JsonWriter.object();
        ids.forEach(json::put);
        return json;
    }

    public boolean has(String kind) {
        return ids.containsKey(kind);
    }

    /** Empty if none was kept, or it has been removed from the keychain since. */
    public Secret find(String kind, Job job) {
        String id = ids.get(kind);
        return id == null ? Secret.NONE : keychain.get().read(id, job).orElse(Secret.NONE);
    }

    /** From the keychain, and from the fallback where that has nothing or is shut. */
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

    /** Under a new ID, so that the saved entry keeps a good secret until it is itself replaced. */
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

    /** Forgets of the others. They stay in the keychain. */
    public KeychainSecrets only(Predicate<String> kinds) {
        var left = new TreeMap<>(ids);
        left.keySet().removeIf(kinds.negate());
        return left.isEmpty() ? NONE : new KeychainSecrets(keychain, left);
    }

    /** Removes from the keychain those that none of the others refers to. */
    public void deleteUnlessIn(List<KeychainSecrets> others, Job job) {
        try {
            ids.values().stream()
                    .filter(id -> others.stream().noneMatch(other -> other.ids.containsValue(id)))
                    .forEach(id -> keychain.get().delete(id, job));
        } catch (Keychain.Shut shut) {
            throw new Failure(
                    "The change is saved, but a secret that is no longer needed is still in the keychain. "
                            + shut.problem(),
                    "Its name there begins with \"Steward\".",
                    shut.detail());
        }
    }
}
