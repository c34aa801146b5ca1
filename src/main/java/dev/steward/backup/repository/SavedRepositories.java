package dev.steward.backup.repository;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.storage.NamedList;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** The repositories that the user has named, in one file. Keys that were typed in are in the keychain, or nowhere. */
public final class SavedRepositories {
    private static final int FORMAT = 1;

    private final NamedList<Named> saved;
    private final Supplier<Keychain> keychain;

    /** A repository under the user's name for it. */
    public record Named(String name, RepositoryConfig place) {}

    public SavedRepositories(Path file, Supplier<Keychain> keychain) {
        this.keychain = keychain;
        saved = new NamedList<>(file, "repositories", FORMAT, entry -> fromJson(entry, keychain));
    }

    /** The one that was used last comes first. */
    public List<Named> list() {
        return saved.read();
    }

    public Named named(String name) {
        return list().stream()
                .filter(named -> named.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInput(
                        "There is no repository named " + name + ".",
                        setAside().stream()
                                .findFirst()
                                .map(Remedy::of)
                                .orElse(Remedy.of("Look at the saved ones.", Action.SHOW_REPOSITORIES))));
    }

    /** A reminder of each damaged file that has been kept. */
    public List<String> setAside() {
        return saved.setAside();
    }

    /** Puts the keys that it holds into the keychain. The result has still to be saved. */
    public Named keepSecrets(Named named, Job job) {
        RepositoryConfig place = named.place();
        KeychainSecrets kept = place.kept();
        if (!place.s3().secretKey().isEmpty()) {
            kept = kept.with(
                    RepositoryConfig.S3_SECRET_KEY,
                    "S3 secret key of " + named.name(),
                    place.s3().secretKey(),
                    keychain,
                    job);
        }
        if (!place.key().isEmpty()) {
            kept = kept.with(RepositoryConfig.BACKUP_KEY, "backup key of " + named.name(), place.key(), keychain, job);
        }
        return new Named(named.name(), place.keeping(kept));
    }

    /** In place of one of that name. */
    public List<Named> save(Named named, Job job) {
        if (named.name().isBlank()) {
            throw new BadInput("A repository needs a name to be saved under.", "Give it one, such as nightly.");
        }
        return discard(saved.put(toJson(named), Set.of(), job), job);
    }

    public List<Named> forget(String name, Job job) {
        return discard(saved.remove(name, job), job);
    }

    public static ObjectNode toJson(Named named) {
        RepositoryConfig place = named.place();
        return JsonWriter.object()
                .put("name", named.name())
                .put("location", place.location())
                .put("endpoint", place.s3().endpoint())
                .put("region", place.s3().region())
                .put("path_style", place.s3().pathStyle())
                .put("aws_profile", place.s3().profile())
                .put("access_key_id", place.s3().accessKeyId())
                .put("key_file", Objects.toString(place.keyFile(), null))
                .put("needs_key", place.needsKey() || !place.key().isEmpty())
                .put("chunk_size", place.chunkSize())
                .put("ch_backup_config", Objects.toString(place.chBackupConfig(), null))
                .set("keychain", place.kept().toJson());
    }

    /** A backup key is never removed from the keychain: backups may depend on it, and this may be its only copy. */
    private List<Named> discard(List<Named> gone, Job job) {
        List<Named> left = list();
        List<KeychainSecrets> inUse =
                left.stream().map(named -> named.place().kept()).toList();
        gone.forEach(named -> named.place()
                .kept()
                .only(RepositoryConfig.S3_SECRET_KEY::equals)
                .deleteUnlessIn(inUse, job));
        return left;
    }

    private static Named fromJson(NamedList.Entry entry, Supplier<Keychain> keychain) {
        var s3 = new S3Settings(
                entry.text("endpoint"),
                entry.text("region"),
                entry.has("path_style") ? Boolean.valueOf(entry.flag("path_style", false)) : null,
                entry.text("aws_profile"),
                entry.text("access_key_id"),
                Secret.NONE);
        KeychainSecrets kept = KeychainSecrets.fromJson(entry.json(), keychain);
        return new Named(
                entry.text("name"),
                new RepositoryConfig(
                        entry.text("location"),
                        s3,
                        Secret.NONE,
                        TypedPath.optional(entry.text("key_file")),
                        entry.number("chunk_size"),
                        TypedPath.optional(entry.text("ch_backup_config")),
                        kept,
                        entry.flag("needs_key", false) || kept.has(RepositoryConfig.BACKUP_KEY)));
    }
}
