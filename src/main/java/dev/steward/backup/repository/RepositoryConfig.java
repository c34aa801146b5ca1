package dev.steward.backup.repository;

import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.failure.BadInput;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.profile.Folders;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.ssh.SftpAddress;
import dev.steward.ssh.SftpStorage;
import dev.steward.storage.S3Settings;
import dev.steward.storage.S3Storage;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is needed to open a repository. A setting here overrides the other tool's configuration.
 *
 * @param location a path, {@code s3://bucket/prefix} or {@code sftp://user@host/path}; empty for the one in the other tool's configuration
 * @param chBackupConfig the configuration file of ch-backup or clickhouse-backup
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
        boolean needsKey,
        SftpLogin sftp) {
    public static final String KEY_VARIABLE = "STEWARD_BACKUP_KEY";
    /** The kinds of secret that a repository keeps. */
    public static final String BACKUP_KEY = "backup_key";

    public static final String S3_SECRET_KEY = "s3_secret_key";
    public static final String SFTP_SECRET = "sftp_secret";

    public RepositoryConfig(
            String location,
            S3Settings s3,
            Secret key,
            @Nullable Path keyFile,
            long chunkSize,
            @Nullable Path chBackupConfig) {
        this(location, s3, key, keyFile, chunkSize, chBackupConfig, KeychainSecrets.NONE, false, SftpLogin.NONE);
    }

    public static RepositoryConfig at(String location) {
        return new RepositoryConfig(location, S3Settings.NONE, Secret.NONE, null, 0, null);
    }

    /** Another location, under the same keys. An SSH password does not go to another server or user. */
    public RepositoryConfig movedTo(String other) {
        boolean sameLogin = sftpLoginIn(other).equals(sftpLoginIn(location));
        KeychainSecrets still = kept.only(kind -> sameLogin || !kind.equals(SFTP_SECRET));
        SftpLogin login = sameLogin ? sftp : new SftpLogin(sftp.key(), Secret.NONE);
        return new RepositoryConfig(other, s3, key, keyFile, chunkSize, chBackupConfig, still, needsKey, login);
    }

    public RepositoryConfig with(SftpLogin other) {
        return new RepositoryConfig(location, s3, key, keyFile, chunkSize, chBackupConfig, kept, needsKey, other);
    }

    /** These settings, with the location from the other tool's configuration and these values for its macros. */
    public RepositoryConfig withMacros(Map<String, String> macros) {
        String expanded = ToolConfig.read(chBackupConfig).location(macros);
        return new RepositoryConfig(expanded, s3, key, keyFile, chunkSize, chBackupConfig, kept, needsKey, sftp);
    }

    public RepositoryConfig keeping(KeychainSecrets other) {
        return new RepositoryConfig(location, s3, key, keyFile, chunkSize, chBackupConfig, other, needsKey, sftp);
    }

    /** These edited settings, with the keychain secrets of the former settings that still apply. */
    public RepositoryConfig withSecretsOf(RepositoryConfig former) {
        KeychainSecrets still = former.kept.only(kind -> switch (kind) {
            case BACKUP_KEY -> keyFile == null;
            case SFTP_SECRET ->
                sftpLoginIn(location).equals(sftpLoginIn(former.location))
                        && Objects.equals(sftp.key(), former.sftp.key())
                        && (!location.isBlank() || Objects.equals(chBackupConfig, former.chBackupConfig));
            default -> s3.accessKeyId().equals(former.s3.accessKeyId());
        });
        return new RepositoryConfig(
                location, s3, key, keyFile, chunkSize, chBackupConfig, still, still.has(BACKUP_KEY), sftp);
    }

    /** These settings, with the saved ones filling in whatever is not given. */
    public RepositoryConfig over(RepositoryConfig saved) {
        boolean ownKey = !key.isEmpty() || keyFile != null;
        boolean ownSftp = sftp.isGiven() && !sftp.equals(saved.sftp);
        boolean ownLogin = !s3.profile().isEmpty() || !s3.accessKeyId().isEmpty();
        return new RepositoryConfig(
                saved.location,
                s3.orElse(saved.s3),
                key,
                ownKey ? keyFile : saved.keyFile,
                chunkSize != 0 ? chunkSize : saved.chunkSize,
                chBackupConfig != null ? chBackupConfig : saved.chBackupConfig,
                saved.kept.only(kind -> switch (kind) {
                    case BACKUP_KEY -> !ownKey;
                    // Another configuration file could name another server.
                    case SFTP_SECRET -> !ownSftp && (chBackupConfig == null || !saved.location.isBlank());
                    default -> !ownLogin;
                }),
                saved.needsKey && !ownKey,
                ownSftp ? sftp : saved.sftp);
    }

    /** A copy that works from any folder and without this run's variables. Temporary S3 keys are not taken, because they expire. */
    public RepositoryConfig forSaving(Map<String, String> environment, boolean withS3Keys) {
        boolean inS3 = location.startsWith("s3://");
        boolean overSftp = location.startsWith(SftpAddress.SCHEME);
        boolean takesKeys = withS3Keys
                && inS3
                && s3.profile().isEmpty()
                && environment.containsKey("AWS_ACCESS_KEY_ID")
                && !environment.containsKey("AWS_SESSION_TOKEN");
        String id = environment.getOrDefault("AWS_ACCESS_KEY_ID", "");
        var secret = new Secret(environment.getOrDefault("AWS_SECRET_ACCESS_KEY", ""));
        Secret sshSecret = overSftp && !kept.has(SFTP_SECRET) ? SftpLogin.secretIn(environment) : Secret.NONE;
        String endpoint = Stream.of(
                        s3.endpoint(), environment.get("AWS_ENDPOINT_URL_S3"), environment.get("AWS_ENDPOINT_URL"))
                .filter(given -> inS3 && chBackupConfig == null && given != null && !given.isBlank())
                .findFirst()
                .orElse(s3.endpoint());
        boolean inFolder = !inS3 && !overSftp && !location.isBlank();
        return new RepositoryConfig(
                inFolder ? pathOf(location).toAbsolutePath().toString() : location,
                new S3Settings(
                        endpoint,
                        s3.region(),
                        s3.pathStyle(),
                        s3.profile(),
                        takesKeys ? id : s3.accessKeyId(),
                        takesKeys ? secret : s3.secretKey()),
                keyInVariable(environment),
                TypedPath.optional(Objects.toString(keyFile, "")),
                chunkSize,
                TypedPath.optional(Objects.toString(chBackupConfig, "")),
                kept,
                needsKey,
                new SftpLogin(TypedPath.optional(Objects.toString(sftp.key(), "")), sshSecret));
    }

    public Repository open(Map<String, String> environment) {
        return open(environment, Job.unwatched());
    }

    /** Reads the files that it names, and its secrets in the keychain. */
    public Repository open(Map<String, String> environment, Job job) {
        ToolConfig config = ToolConfig.read(chBackupConfig);
        String where = location.isBlank() ? config.location(Map.of()) : location;
        if (where.isBlank()) {
            throw new BadInput(
                    "No folder or bucket was named.",
                    "Give the folder, the s3://bucket/prefix or the sftp://user@host/path that holds the backups.");
        }
        Secret secret =
                !key.isEmpty() ? key : keyFile != null ? KeyFile.read(keyFile) : otherKey(config, environment, job);
        BackupKey cipher =
                secret.isEmpty() ? null : new BackupKey(secret, chunkSize != 0 ? chunkSize : config.chunkSize());
        Repository repository = openAt(where, config, cipher, environment, job);
        return config.objectsOf(where)
                .map(objects -> repository.withBasesIn(openAt(objects, config, null, environment, job)))
                .orElse(repository);
    }

    private Repository openAt(
            String where, ToolConfig config, @Nullable BackupKey cipher, Map<String, String> environment, Job job) {
        if (where.startsWith("s3://")) {
            var storage = new S3Storage(where, s3WithSecret(environment, job).orElse(config.s3()), environment);
            return new Repository(storage, cipher, config.prunes(storage.location()));
        }
        if (where.startsWith(SftpAddress.SCHEME)) {
            String above = where.replaceFirst("[^/]+/*$", "");
            return Repository.at(
                    sftpStorage(where, config, environment, job),
                    () -> sftpStorage(above, config, environment, job),
                    cipher);
        }
        return Repository.at(pathOf(where), cipher);
    }

    /** Whether the configuration file is that of clickhouse-backup. It reads the file. */
    public boolean hasAltinityConfig() {
        return ToolConfig.read(chBackupConfig) instanceof AltinityConfig;
    }

    public static Path pathOf(String text) {
        if (text.contains("://")) {
            throw new BadInput(
                    "Backups can be kept in a folder, in S3 or on an SFTP server.",
                    "Give a path, s3://bucket/prefix or sftp://user@host/path.");
        }
        return TypedPath.of(text);
    }

    private Storage sftpStorage(String where, ToolConfig config, Map<String, String> environment, Job job) {
        SftpAddress address = SftpAddress.parse(where);
        SftpLogin login = sftp.isGiven() || kept.has(SFTP_SECRET) ? sftp : config.sftpLoginAt(address.server());
        Secret secret = login.secret().isEmpty()
                ? kept.findOr(SftpLogin.secretIn(environment), SFTP_SECRET, job)
                : login.secret();
        return SftpStorage.open(address.loggingInWith(login.key(), secret), Folders.of(environment), job);
    }

    /** The user, host and port as they are written; empty if the location is not on an SFTP server. */
    private static String sftpLoginIn(String location) {
        return location.startsWith(SftpAddress.SCHEME) ? location.split("/", -1)[2] : "";
    }

    private Secret otherKey(ToolConfig config, Map<String, String> environment, Job job) {
        Secret variable = keyInVariable(environment);
        if (!needsKey) {
            return variable.isEmpty() ? config.key() : variable;
        }
        Secret found = kept.findOr(variable, BACKUP_KEY, job);
        if (found.isEmpty()) {
            throw new NeedsSecret(
                    "The key of this repository is not in the keychain.",
                    "Type it in again, or set " + KEY_VARIABLE + ".");
        }
        return found;
    }

    /** Empty if a file gives the key instead. Saving and opening must agree on this, or backups would go unencrypted. */
    private Secret keyInVariable(Map<String, String> environment) {
        var variable = new Secret(environment.getOrDefault(KEY_VARIABLE, ""));
        if (variable.isEmpty() || keyFile != null) {
            return Secret.NONE;
        }
        return needsKey || ToolConfig.read(chBackupConfig).key().isEmpty() ? variable : Secret.NONE;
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
