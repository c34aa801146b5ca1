package dev.steward.archive;

import dev.steward.job.Job;
import java.nio.file.Path;

/** One MergeTree part in a backup. Reading it throws {@link DamagedBackup} if it differs from what the backup lists. */
public interface DataPart {
    /** The name comes from the backup, so check it before it becomes a path. */
    String name();

    long bytes();

    /** If so, the backup holds only pointers to the part's files. */
    boolean isOnCloudDisk();

    boolean hasProjections();

    /** Reads all files of the part. Advances the job by the bytes read. */
    void check(Job job);

    /** Leaves out projections, which only repeat the rows. The files may be used only after this has returned. */
    void unpackInto(Path folder, Job job);
}
