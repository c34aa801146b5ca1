package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SftpLogin;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a repository is reached and opened. Like all options, they may stand before or after the command. */
final class RepositoryOptions {
    @Option(
            names = "--key-file",
            paramLabel = "F",
            description = "A text file with the key, of 32 characters, that opens backups and encrypts new ones.")
    @Nullable
    Path keyFile;

    @Option(
            names = {"--ch-backup-config", "--altinity-config"},
            paramLabel = "F",
            description = "Take the location, keys and settings from the file of ch-backup or clickhouse-backup.")
    @Nullable
    Path config;

    @Option(
            names = "--chunk-size",
            paramLabel = "BYTES",
            description = "The chunk size of the encryption (default: 8388608).")
    @Nullable
    Long chunkSize;

    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            description = "The S3 endpoint, for a store other than Amazon's.")
    String endpoint = "";

    @Option(
            names = "--s3-region",
            paramLabel = "NAME",
            description = "The S3 region (default: AWS_REGION, or the AWS profile's).")
    String region = "";

    @Option(
            names = "--s3-path-style",
            paramLabel = "BOOL",
            arity = "1",
            description = "Put the bucket in the URL's path (default: true with an endpoint).")
    @Nullable
    Boolean pathStyle;

    @Option(
            names = "--aws-profile",
            paramLabel = "NAME",
            description = "The AWS profile with the S3 keys (default: AWS_PROFILE).")
    String profile = "";

    @Option(
            names = "--macro",
            paramLabel = "NAME=VALUE",
            description = "The value of a macro in clickhouse-backup's path. Repeatable.")
    Map<String, String> macros = new HashMap<>();

    @Option(
            names = "--sftp-key",
            paramLabel = "F",
            description = "The private key for an sftp:// repository (default: --ssh-key).")
    @Nullable
    Path sftpKey;

    private final RouteOptions route;

    RepositoryOptions(RouteOptions route) {
        this.route = route;
    }

    /** Whether the argument can lead to an SFTP server. It is answered without reading a file. */
    boolean mayUseSftp(String location) {
        return config != null || location.matches("(?s)(sftp://|saved:).*");
    }

    RepositoryConfig at(String location) {
        if (chunkSize != null && chunkSize < 1) {
            throw new BadInput("--chunk-size must be at least 1.", "Leave it out for the default.");
        }
        if (!macros.isEmpty() && (config == null || !location.isBlank())) {
            throw new BadInput(
                    "--macro fills in the path in clickhouse-backup's file, so it needs --altinity-config and no REPO.",
                    "Leave REPO out, or give it as an empty argument.");
        }
        // The key of a tunnel does not override the key in a saved repository or in a configuration file.
        boolean takesSshKey = location.startsWith("sftp://") || (route.ssh == null && mayUseSftp(location));
        var s3 = new S3Settings(endpoint, region, pathStyle, profile, "", Secret.NONE);
        var sftp = new SftpLogin(sftpKey == null && takesSshKey ? route.sshKey : sftpKey, Secret.NONE);
        long chunkBytes = requireNonNullElse(chunkSize, 0L);
        RepositoryConfig given =
                new RepositoryConfig(location, s3, Secret.NONE, keyFile, chunkBytes, config).with(sftp);
        return macros.isEmpty() ? given : given.withMacros(macros);
    }
}
