package dev.steward.backup.repository;

import dev.steward.archive.BackupKey;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.profile.Secret;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.TextFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A file that holds nothing but an encryption key. */
public final class KeyFile {
    private KeyFile() {}

    static Secret read(Path file) {
        String key = TextFile.read(file, 4096).replaceFirst("\n$", "");
        if (key.isEmpty()) {
            throw new BadInput(file + " is empty.", "It must hold the 32-byte key.");
        }
        return new Secret(key);
    }

    /** A file that exists is never replaced: backups may depend on the key in it. */
    public static void create(Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Refusal(file + " exists, and may be the only copy of a key.", "Name another file.");
        }
        LocalFiles.write(file, Content.of(BackupKey.newSecret().reveal() + "\n"));
    }
}
