package dev.steward.backup.repository;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.JsonRecords;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.storage.NamedList;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

    /** The repository that was used last comes first. */
    public List<Named> list() {
        return saved.read();
    }

    public Named named(String name) {
        Optional<Named> found =
                list().stream().filter(named -> named.name().equals(name)).findFirst();
        Remedy usual = Remedy.of("Check the name against the saved repositories.", Action.SHOW_REPOSITORIES);
        return found.orElseThrow(() -> new BadInput(
                "There is no repository named " + name + ".",
                setAside().stream().findFirst().map(Remedy::of).orElse(usual)));
    }

    /** A reminder of each damaged file that has been kept. */
    public List<String> setAside() {
        return saved.setAside();
    }

    /** Puts the repository's keys into the keychain. The caller must still save the result. */
    public Named keepSecrets(Named named, Job job) {
        RepositoryConfig place = named.place();
        Secret s3Secret = place.s3().secretKey();
        Secret sshSecret = place.sftp().secret();
        String of = " of " + named.name();
        KeychainSecrets kept = keep(place.kept(), RepositoryConfig.S3_SECRET_KEY, "S3 secret key" + of, s3Secret, job);
        kept = keep(kept, RepositoryConfig.SFTP_SECRET, "SSH password or passphrase" + of, sshSecret, job);
        kept = keep(kept, RepositoryConfig.BACKUP_KEY, "backup key" + of, place.key(), job);
        return new Named(named.name(), place.keeping(kept));
    }

    private KeychainSecrets keep(KeychainSecrets kept, String kind, String label, Secret secret, Job job) {
        return secret.isEmpty() ? kept : kept.with(kind, label, secret, keychain, job);
    }

    /** Replaces a repository with the same name. */
    public List<Named> save(Named named, Job job) {
        if (named.name().isBlank()) {
            throw new BadInput("A repository needs a name to be saved under.", "Give it a name such as nightly.");
        }
        return discard(saved.put(toJson(named), Set.of(), job), job);
    }

    public List<Named> forget(String name, Job job) {
        return discard(saved.remove(name, job), job);
    }

    public static ObjectNode toJson(Named named) {
        RepositoryConfig config = named.place();
        S3Settings s3 = config.s3();
        return JsonRecords.toJson(new Stored(
                named.name(),
                config.location(),
                s3.endpoint(),
                s3.region(),
                s3.pathStyle(),
                s3.profile(),
                s3.accessKeyId(),
                Objects.toString(config.keyFile(), null),
                config.needsKey() || !config.key().isEmpty(),
                config.chunkSize(),
                Objects.toString(config.chBackupConfig(), null),
                Objects.toString(config.sftp().key(), null),
                config.kept().ids()));
    }

    /** A backup key is never removed from the keychain: backups may depend on it, and this may be its only copy. */
    private List<Named> discard(List<Named> gone, Job job) {
        List<Named> left = list();
        List<KeychainSecrets> inUse =
                left.stream().map(named -> named.place().kept()).toList();
        gone.forEach(named -> named.place()
                .kept()
                .only(kind -> kind.equals(RepositoryConfig.S3_SECRET_KEY) || kind.equals(RepositoryConfig.SFTP_SECRET))
                .deleteUnlessIn(inUse, job));
        return left;
    }

    public static Named fromJson(JsonNode entry, Supplier<Keychain> keychain) {
        Stored stored = JsonRecords.read(entry, Stored.class);
        if (stored.chunkSize() < 0) {
            throw new BadInput("\"chunk_size\" is negative.", "");
        }
        var s3 = new S3Settings(
                stored.endpoint(),
                stored.region(),
                stored.pathStyle(),
                stored.awsProfile(),
                stored.accessKeyId(),
                Secret.NONE);
        KeychainSecrets kept = KeychainSecrets.of(stored.keychain(), keychain);
        return new Named(
                stored.name(),
                new RepositoryConfig(
                        stored.location(),
                        s3,
                        Secret.NONE,
                        TypedPath.optional(stored.keyFile()),
                        stored.chunkSize(),
                        TypedPath.optional(stored.chBackupConfig()),
                        kept,
                        stored.needsKey() || kept.has(RepositoryConfig.BACKUP_KEY),
                        new SftpLogin(TypedPath.optional(stored.sftpKey()), Secret.NONE)));
    }

    /** An entry of {@code repositories.json}. It holds no secret, only the IDs of secrets in the keychain. */
    private record Stored(
            String name,
            String location,
            String endpoint,
            String region,
            @Nullable Boolean pathStyle,
            String awsProfile,
            String accessKeyId,
            @Nullable String keyFile,
            boolean needsKey,
            long chunkSize,
            @Nullable String chBackupConfig,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String sftpKey,

            @Nullable Map<String, String> keychain) {}
}
