package dev.steward.archive;

import dev.steward.job.Job;
import java.util.Optional;
import java.util.function.Predicate;

/** The format of Steward's own backups. All other formats are only read. */
public interface WritableFormat extends BackupFormat {
    /** Prepares its readers, which take long to start. It reads no storage. */
    void warmUp();

    /** The repository has reserved the name. */
    BackupWriter begin(BackupStore store, NewBackup backup);

    /** Continues the unfinished backup of the same name. */
    BackupWriter resume(BackupStore store, NewBackup backup);

    /** What the writer of an unfinished backup saved through {@link PieceWriter#begin}. */
    <T> Optional<T> requestOf(BackupStore store, BackupInfo backup, Class<T> type);

    /** Needs no key. For a damaged or unfinished backup it is {@link Coverage#UNKNOWN}. */
    Coverage coverageOf(BackupStore store, BackupInfo backup);

    /** Tells whether every file of a backup is as it was written. It needs no key, and reads a file that backups share only once. */
    Predicate<BackupInfo> integrityCheck(BackupStore store, Job job);

    /** Reads no slice, and needs no key. */
    SharedRows sharedRows(BackupStore store);

    /** A deletion that is interrupted must not leave a backup that looks complete. If it is freeing, it also deletes all slices that no backup uses any more. */
    void delete(BackupStore store, BackupInfo backup, boolean freeing);
}
