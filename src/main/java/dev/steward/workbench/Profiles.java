package dev.steward.workbench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.storage.NamedList;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The connections that the user has named. Their secrets are in the keychain, or nowhere. */
public final class Profiles {
    private static final int FORMAT = 1;

    private final NamedList<Destination.Remote> saved;
    private final Supplier<Keychain> keychain;

    public Profiles(Path file, Supplier<Keychain> keychain) {
        this.keychain = keychain;
        saved = new NamedList<>(file, "profiles", FORMAT, this::fromJson);
    }

    /** Sorted by name. Their secrets are not read. */
    public List<Destination.Remote> list() {
        return saved.read().stream()
                .sorted(Comparator.comparing(Destination.Remote::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public Optional<Destination.Remote> find(String name) {
        return list().stream().filter(profile -> profile.name().equals(name)).findFirst();
    }

    public Destination.Remote named(String name) {
        return find(name)
                .orElseThrow(() -> new BadInput(
                        "There is no profile named " + name + ".",
                        setAside().stream()
                                .findFirst()
                                .map(Remedy::of)
                                .orElse(Remedy.of(
                                        "Check the name against the saved connections.", Action.SHOW_CONNECTIONS))));
    }

    /** A reminder of each damaged file that has been kept. */
    public List<String> setAside() {
        return saved.setAside();
    }

    /** Fails if this system has no keychain. */
    public void requireKeychain(Job job) {
        keychain.get().requirePresent(job);
    }

    /** Puts the profile's secrets into the keychain. The caller must still save the result. */
    public Destination.Remote keepSecrets(Destination.Remote profile, Job job) {
        requireName(profile);
        KeychainSecrets kept = profile.kept();
        for (LoginSecret secret : LoginSecret.values()) {
            String purpose = secret.purposeIn(profile.settings());
            if (!purpose.isEmpty() && !secret.in(profile.settings()).isEmpty()) {
                kept = kept.with(secret.word(), purpose, secret.in(profile.settings()), keychain, job);
            }
        }
        return profile.keeping(kept);
    }

    /** Replaces a profile with the same name. */
    public void save(Destination.Remote profile, Job job) {
        requireName(profile);
        discard(saved.put(toJson(profile), Set.of(), job), job);
    }

    /** Replaces the profile that was edited. Refuses a name that another profile has. */
    public void saveEdited(Destination.Remote profile, String formerName, Job job) {
        requireName(profile);
        requireFree(profile.name(), formerName);
        discard(saved.put(toJson(profile), Set.of(formerName), job), job);
    }

    public void requireFree(String name, String formerName) {
        if (!name.equals(formerName) && find(name).isPresent()) {
            throw new BadInput("There is already a profile named " + name + ".", "Choose another name.");
        }
    }

    public void forget(String name, Job job) {
        discard(saved.remove(named(name).name(), job), job);
    }

    public static ObjectNode toJson(Destination.Remote profile) {
        return JsonRecords.toJson(StoredProfile.of(profile));
    }

    /** The fields {@code tls} and {@code ssh}, as a profile with these settings would have them. */
    public static ObjectNode routeOf(ConnectionSettings settings) {
        return toJson(new Destination.Remote(settings, StateTables.DEFAULT)).retain("tls", "ssh");
    }

    /** How the last connection is remembered: a profile by its name, and any other server by its settings, without secrets. */
    public static ObjectNode remembering(Destination destination) {
        return !(destination instanceof Destination.Remote remote)
                ? JsonWriter.object().put("sandbox", true)
                : remote.name().isEmpty() ? toJson(remote) : JsonWriter.object().put("name", remote.name());
    }

    /** Empty if the remembered profile has been deleted. */
    public Optional<Destination> recall(JsonNode remembered) {
        if (remembered.has("host")) {
            return Optional.of(fromJson(remembered));
        }
        return remembered.has("name")
                ? find(remembered.path("name").asText()).map(Destination.class::cast)
                : Optional.of(Destination.SANDBOX).filter(sandbox -> remembered.has("sandbox"));
    }

    private void discard(List<Destination.Remote> removed, Job job) {
        List<KeychainSecrets> inUse =
                list().stream().map(Destination.Remote::kept).toList();
        removed.forEach(profile -> profile.kept().deleteUnlessIn(inUse, job));
    }

    private static void requireName(Destination.Remote profile) {
        if (profile.name().isBlank()) {
            throw new BadInput("A profile needs a name.", "Give it a name such as prod-eu.");
        }
    }

    private Destination.Remote fromJson(JsonNode entry) {
        return JsonRecords.read(entry, StoredProfile.class).toProfile(keychain);
    }
}
