package dev.steward.workbench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Colour;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TlsSettings;
import dev.steward.profile.TypedPath;
import dev.steward.storage.NamedList;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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
        saved = new NamedList<>(file, "profiles", FORMAT, entry -> fromJson(entry, keychain));
    }

    /** Without their secrets. */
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
                                .orElse(Remedy.of("Look at the saved ones.", Action.SHOW_CONNECTIONS))));
    }

    /** A reminder of each damaged file that has been kept. */
    public List<String> setAside() {
        return saved.setAside();
    }

    /** Returns if secrets can be kept. */
    public void requireKeychain(Job job) {
        keychain.get().requirePresent(job);
    }

    /** Puts the secrets that it holds into the keychain. The result has still to be saved. */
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

    /** In place of one of that name. */
    public void save(Destination.Remote profile, Job job) {
        requireName(profile);
        discard(saved.put(toJson(profile), Set.of(), job), job);
    }

    /** In place of the one that it was made from, if any, and never of another. */
    public void saveEdited(Destination.Remote profile, String formerName, Job job) {
        requireName(profile);
        requireFree(profile.name(), formerName);
        discard(saved.put(toJson(profile), Set.of(formerName), job), job);
    }

    public void requireFree(String name, String formerName) {
        if (!name.equals(formerName) && find(name).isPresent()) {
            throw new BadInput("There is already a profile named " + name + ".", "Give this one another name.");
        }
    }

    public void forget(String name, Job job) {
        discard(saved.remove(named(name).name(), job), job);
    }

    public static ObjectNode toJson(Destination.Remote profile) {
        ConnectionSettings settings = profile.settings();
        ObjectNode json = JsonWriter.object()
                .put("name", profile.name())
                .put("host", settings.host())
                .put("port", settings.port())
                .put("secure", settings.secure())
                .put("user", settings.user())
                .put("database", settings.database())
                .put("production", profile.production())
                .put("read_only", profile.readOnly())
                .put("colour", profile.colour().word())
                .setAll(profile.tables().toJson());
        return json.<ObjectNode>setAll(routeOf(settings))
                .set("keychain", profile.kept().toJson());
    }

    /** The fields {@code tls} and {@code ssh}, where they say anything. */
    public static ObjectNode routeOf(ConnectionSettings settings) {
        ObjectNode json = JsonWriter.object();
        TlsSettings tls = settings.tls();
        if (tls.isCustom()) {
            json.putObject("tls")
                    .put("verify", tls.verify())
                    .put("ca", Objects.toString(tls.authority(), null))
                    .put("name", tls.name())
                    .put("cert", Objects.toString(tls.certificate(), null))
                    .put("key", Objects.toString(tls.key(), null))
                    .put("login", tls.login());
        }
        SshSettings ssh = settings.ssh();
        if (ssh != null) {
            json.putObject("ssh")
                    .put("host", ssh.host())
                    .put("port", ssh.port())
                    .put("user", ssh.user())
                    .put("key", Objects.toString(ssh.key(), null));
        }
        return json;
    }

    /** Without a secret: a profile by its name, and any other server by its settings. */
    public static ObjectNode remembering(Destination destination) {
        return !(destination instanceof Destination.Remote remote)
                ? JsonWriter.object().put("sandbox", true)
                : remote.name().isEmpty() ? toJson(remote) : JsonWriter.object().put("name", remote.name());
    }

    /** Empty once its profile is gone. */
    public Optional<Destination> recall(JsonNode remembered) {
        if (remembered.has("host")) {
            return Optional.of(fromJson(new NamedList.Entry(remembered), keychain));
        }
        return remembered.has("name")
                ? find(remembered.path("name").asText()).map(Destination.class::cast)
                : Optional.of(Destination.SANDBOX).filter(sandbox -> remembered.has("sandbox"));
    }

    private void discard(List<Destination.Remote> gone, Job job) {
        List<KeychainSecrets> inUse =
                list().stream().map(Destination.Remote::kept).toList();
        gone.forEach(profile -> profile.kept().deleteUnlessIn(inUse, job));
    }

    private static void requireName(Destination.Remote profile) {
        if (profile.name().isBlank()) {
            throw new BadInput("A profile needs a name.", "Give it one, such as prod-eu.");
        }
    }

    private static Destination.Remote fromJson(NamedList.Entry entry, Supplier<Keychain> keychain) {
        for (String field : List.of("host", "port", "user", "database", "schema", "table")) {
            if (!entry.has(field)) {
                throw new BadInput("\"" + field + "\" is missing.", "");
            }
        }
        NamedList.Entry tls = entry.object("tls");
        NamedList.Entry ssh = entry.object("ssh");
        var settings = new ConnectionSettings(
                entry.text("host"),
                portIn(entry),
                entry.flag("secure", false),
                entry.text("user"),
                Secret.NONE,
                entry.text("database"),
                new TlsSettings(
                        tls.flag("verify", true),
                        TypedPath.optional(tls.text("ca")),
                        tls.text("name"),
                        TypedPath.optional(tls.text("cert")),
                        TypedPath.optional(tls.text("key")),
                        Secret.NONE,
                        tls.flag("login", false)),
                entry.has("ssh")
                        ? new SshSettings(
                                ssh.text("host"),
                                portIn(ssh),
                                ssh.text("user"),
                                TypedPath.optional(ssh.text("key")),
                                Secret.NONE)
                        : null);
        return new Destination.Remote(
                settings,
                new StateTables(entry.text("schema"), entry.text("table")),
                entry.text("name"),
                entry.flag("production", false),
                entry.flag("read_only", false),
                entry.has("colour") ? Colour.named(entry.text("colour")) : Colour.NONE,
                KeychainSecrets.fromJson(entry.json(), keychain));
    }

    private static int portIn(NamedList.Entry entry) {
        return ConnectionSettings.parsePort(String.valueOf(entry.number("port")));
    }
}
