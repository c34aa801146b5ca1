package dev.steward.archive;

import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.util.Optional;

/** A format whose backups may also be single files in a repository, such as {@code monday.tar.gz}. */
public interface ArchiveFormat extends BackupFormat {
    /** The other methods take only such names, of files that exist. */
    boolean isArchiveName(String name);

    /** Tells the file from one that another format has under the same ending. It reads very little. */
    boolean beginsLikeBackup(Storage storage, String name);

    /** As {@link #recognize}, for a file. */
    Optional<BackupInfo> recognizeArchive(BackupStore store, String name);

    /** It does not call {@link #recognizeArchive}, because both may have to read the whole file. */
    Backup openArchive(BackupStore store, String name, Job job);
}
