package dev.steward.backup.place;

import dev.steward.archive.Cipher;
import dev.steward.archive.Repository;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.S3Settings;
import dev.steward.storage.S3Storage;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to open a repository. What is given here outranks ch-backup's configuration.
 *
 * @param location a path or {@code s3://bucket/prefix}; empty for the one in ch-backup's configuration
 * @param key typed in; it outranks the file
 * @param chunkSize 0 if it is not given
 */
public record Place(
        String location,
        S3Settings s3,
        Secret key,
        @Nullable Path keyFile,
        long chunkSize,
        @Nullable Path chBackupConfig) {
    public static Place at(String location) {
        return new Place(location, S3Settings.NONE, Secret.NONE, null, 0, null);
    }

    /** Another location, under the same keys. */
    public Place movedTo(String other) {
        return new Place(other, s3, key, keyFile, chunkSize, chBackupConfig);
    }

    /** Reads the files that it names. */
    public Repository open(Map<String, String> environment) {
        ChBackupConfig config = chBackupConfig == null ? ChBackupConfig.NONE : ChBackupConfig.read(chBackupConfig);
        String where = location.isBlank() ? config.location() : location;
        if (where.isBlank()) {
            throw new BadInput(
                    "No folder or bucket was named.",
                    "Give the folder, or the s3://bucket/prefix, that holds one sub-folder per backup.");
        }
        Secret secret = !key.isEmpty() ? key : keyFile != null ? KeyFile.read(keyFile) : config.key();
        Cipher cipher = secret.isEmpty() ? null : new Cipher(secret, chunkSize != 0 ? chunkSize : config.chunkSize());
        if (where.startsWith("s3://")) {
            var storage = new S3Storage(where, s3.orElse(config.s3()), environment);
            return new Repository(storage, cipher, storage.location().equals(config.location()));
        }
        return Repository.at(pathOf(where), cipher);
    }

    public static Path pathOf(String text) {
        if (text.contains("://")) {
            throw new BadInput("Backups can be kept in a folder or in S3.", "Give a path, or s3://bucket/prefix.");
        }
        try {
            return Path.of(text.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))));
        } catch (InvalidPathException e) {
            throw new BadInput("\"" + text + "\" is not a path on this system.", "Choose another.");
        }
    }
}
