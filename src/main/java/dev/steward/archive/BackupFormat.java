package dev.steward.archive;

import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way to lay out backups in a storage. A repository finds the formats through {@link java.util.ServiceLoader}, and asks each in turn. */
public interface BackupFormat {
    /** The tool whose format this is, such as "ch-backup". */
    String name();

    /**
     * Describes one entry of a repository. It reads little and needs no key, because every listing calls it.
     *
     * @return empty if the entry is not a backup of this format
     * @throws Failure if the entry is of this format and cannot be read
     */
    Optional<BackupInfo> recognize(BackupStore store, String name);

    /** Takes what {@link #recognize} returned. */
    Backup open(BackupStore store, BackupInfo info, Job job);

    /** Whether the storage itself is one backup, and not a repository of backups. */
    boolean isOneBackup(Storage storage);

    /** Presents a file as a repository with one backup. Empty if the file is not of this format. */
    default Optional<Storage> openFile(Path file, @Nullable BackupKey key) {
        return Optional.empty();
    }
}
