package dev.steward.backup.repository;

import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.failure.BadInput;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.storage.S3Settings;
import dev.steward.storage.S3Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is needed to open a repository. A setting here overrides ch-backup's configuration.
 *
 * @param location a path or {@code s3://bucket/prefix}; empty for the one in ch-backup's configuration
 * @param key a key that was typed in; it overrides the key file
 * @param chunkSize 0 if it is not given
 * @param needsKey whether it was saved with a typed key, so that it must never be opened without one
 */
public record RepositoryConfig(
        String location,
        S3Settings s3,
        Secret key,
        @Nullable Path keyFile,
        long chunkSize,
        @Nullable Path chBackupConfig,
        KeychainSecrets kept,
        boolean needsKey) {
    public static final String KEY_VARIABLE = "STEWARD_BACKUP_KEY";
    /** The kinds of secret that a repository keeps. */
    public static final String BACKUP_KEY = "backup_key";

    public static final String S3_SECRET_KEY = "s3_secret_key";

    public RepositoryConfig(
            String location,
            S3Settings s3,
            Secret key,
            @Nullable Path keyFile,
            long chunkSize,
            @Nullable Path chBackupConfig) {
        this(location, s3, key, keyFile, chunkSize, chBackupConfig, KeychainSecrets.NONE, false);
    }

    public static RepositoryConfig at(String location) {
        return new RepositoryConfig(location, S3Settings.NONE, Secret.NONE, null, 0, null);
    }

    /** Another location, under the same keys. */
    public RepositoryConfig movedTo(String other) {
        return new RepositoryConfig(other, s3, key, keyFile, chunkSize, chBackupConfig, kept, needsKey);
    }

    public RepositoryConfig keeping(KeychainSecrets other) {
        return new RepositoryConfig(location, s3, key, keyFile, chunkSize, chBackupConfig, other, needsKey);
    }

    /** These edited settings, with the keychain secrets of the former settings that still apply. */
    public RepositoryConfig withSecretsOf(RepositoryConfig former) {
        KeychainSecrets still = former.kept.only(kind ->
                kind.equals(BACKUP_KEY) ? keyFile == null : s3.accessKeyId().equals(former.s3.accessKeyId()));
        return new RepositoryConfig(
                location, s3, key, keyFile, chunkSize, chBackupConfig, still, still.has(BACKUP_KEY));
    }

    /** These settings, with the saved ones filling in whatever is not given. */
    public RepositoryConfig over(RepositoryConfig saved) {
        boolean ownKey = !key.isEmpty() || keyFile != null;
        boolean ownLogin = !s3.profile().isEmpty() || !s3.accessKeyId().isEmpty();
        return new RepositoryConfig(
                saved.location,
                s3.orElse(saved.s3),
                key,
                ownKey ? keyFile : saved.keyFile,
                chunkSize != 0 ? chunkSize : saved.chunkSize,
                chBackupConfig != null ? chBackupConfig : saved.chBackupConfig,
                saved.kept.only(kind -> kind.equals(BACKUP_KEY) ? !ownKey : !ownLogin),
                saved.needsKey && !ownKey);
    }

    /** A copy that works from any folder and without this run's variables. Temporary S3 keys are not taken, because they expire. */
    public RepositoryConfig forSaving(Map<String, String> environment, boolean withS3Keys) {
        boolean inS3 = location.startsWith("s3://");
        boolean takesKeys = withS3Keys
                && inS3
                && s3.profile().isEmpty()
                && environment.containsKey("AWS_ACCESS_KEY_ID")
                && !environment.containsKey("AWS_SESSION_TOKEN");
        return new RepositoryConfig(
                inS3 || location.isBlank()
                        ? location
                        : pathOf(location).toAbsolutePath().toString(),
                takesKeys
                        ? new S3Settings(
                                s3.endpoint(),
                                s3.region(),
                                s3.pathStyle(),
                                "",
                                environment.getOrDefault("AWS_ACCESS_KEY_ID", ""),
                                new Secret(environment.getOrDefault("AWS_SECRET_ACCESS_KEY", "")))
                        : s3,
                new Secret(keyFile == null && chBackupConfig == null ? environment.getOrDefault(KEY_VARIABLE, "") : ""),
                TypedPath.optional(Objects.toString(keyFile, "")),
                chunkSize,
                TypedPath.optional(Objects.toString(chBackupConfig, "")),
                kept,
                needsKey);
    }

    public Repository open(Map<String, String> environment) {
        return open(environment, Job.unwatched());
    }

    /** Reads the files that it names, and its secrets in the keychain. */
    public Repository open(Map<String, String> environment, Job job) {
        ChBackupConfig config = chBackupConfig == null ? ChBackupConfig.NONE : ChBackupConfig.read(chBackupConfig);
        String where = location.isBlank() ? config.location() : location;
        if (where.isBlank()) {
            throw new BadInput(
                    "No folder or bucket was named.",
                    "Give the folder, or the s3://bucket/prefix, that holds one sub-folder per backup.");
        }
        Secret secret =
                !key.isEmpty() ? key : keyFile != null ? KeyFile.read(keyFile) : otherKey(config, environment, job);
        BackupKey cipher =
                secret.isEmpty() ? null : new BackupKey(secret, chunkSize != 0 ? chunkSize : config.chunkSize());
        if (where.startsWith("s3://")) {
            var storage = new S3Storage(where, s3WithSecret(environment, job).orElse(config.s3()), environment);
            return new Repository(storage, cipher, storage.location().equals(config.location()));
        }
        return Repository.at(pathOf(where), cipher);
    }

    public static Path pathOf(String text) {
        if (text.contains("://")) {
            throw new BadInput("Backups can be kept in a folder or in S3.", "Give a path, or s3://bucket/prefix.");
        }
        return TypedPath.of(text);
    }

    private Secret otherKey(ChBackupConfig config, Map<String, String> environment, Job job) {
        var variable = new Secret(environment.getOrDefault(KEY_VARIABLE, ""));
        if (!needsKey) {
            return config.key().isEmpty() ? variable : config.key();
        }
        Secret found = kept.findOr(variable, BACKUP_KEY, job);
        if (found.isEmpty()) {
            throw new NeedsSecret(
                    "The key of this repository is not in the keychain.",
                    "Type it in again, or set " + KEY_VARIABLE + ".");
        }
        return found;
    }

    /** The variable's secret goes only with the access key that it is for. */
    private S3Settings s3WithSecret(Map<String, String> environment, Job job) {
        if (s3.accessKeyId().isEmpty() || !s3.secretKey().isEmpty()) {
            return s3;
        }
        boolean fits =
                environment.getOrDefault("AWS_ACCESS_KEY_ID", s3.accessKeyId()).equals(s3.accessKeyId());
        Secret secret = kept.findOr(
                new Secret(fits ? environment.getOrDefault("AWS_SECRET_ACCESS_KEY", "") : ""), S3_SECRET_KEY, job);
        return new S3Settings(s3.endpoint(), s3.region(), s3.pathStyle(), s3.profile(), s3.accessKeyId(), secret);
    }
}
