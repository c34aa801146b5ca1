package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** How a repository is reached and opened. Like all options, they may stand before or after the command. */
final class RepositoryOptions {
    @Option(
            names = "--key-file",
            paramLabel = "F",
            scope = ScopeType.INHERIT,
            description = "A file with the 32-byte key that opens backups and encrypts new ones.")
    @Nullable
    Path keyFile;

    @Option(
            names = "--ch-backup-config",
            paramLabel = "F",
            scope = ScopeType.INHERIT,
            description = "Take the key, chunk size and S3 settings from ch-backup's file.")
    @Nullable
    Path config;

    @Option(
            names = "--chunk-size",
            paramLabel = "BYTES",
            scope = ScopeType.INHERIT,
            description = "The chunk size of the encryption (default: 8388608).")
    @Nullable
    Long chunkSize;

    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "The S3 endpoint, for a store other than Amazon's.")
    String endpoint = "";

    @Option(
            names = "--s3-region",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "The S3 region (default: AWS_REGION, or the AWS profile's).")
    String region = "";

    @Option(
            names = "--s3-path-style",
            paramLabel = "BOOL",
            arity = "1",
            scope = ScopeType.INHERIT,
            description = "Put the bucket in the URL's path (default: true with an endpoint).")
    @Nullable
    Boolean pathStyle;

    @Option(
            names = "--aws-profile",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "The AWS profile with the S3 keys (default: AWS_PROFILE).")
    String profile = "";

    RepositoryConfig at(String location) {
        if (chunkSize != null && chunkSize < 1) {
            throw new BadInput("--chunk-size must be at least 1.", "Leave it out for the default.");
        }
        return new RepositoryConfig(
                location,
                new S3Settings(endpoint, region, pathStyle, profile, "", Secret.NONE),
                Secret.NONE,
                keyFile,
                requireNonNullElse(chunkSize, 0L),
                config);
    }
}
