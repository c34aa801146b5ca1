package dev.steward.archive;

import dev.steward.job.Job;
import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One MergeTree part in a backup, or all files of a Log or Memory table. Reading it throws {@link DamagedBackup} if it differs from what the backup lists. */
public interface DataPart {
    /** The file into which a Memory table is unpacked, in the format {@code Native}. */
    String MEMORY_BLOCKS = "data.native";

    /** The name comes from the backup, so check it before it becomes a path. */
    String name();

    long bytes();

    /** Why the backup cannot give the part's files, as a clause that follows "These parts of shop.orders". Usually empty. */
    String whyUnreadable();

    /** Whether it holds lightweight updates of other parts. */
    default boolean isPatch() {
        return PartName.isPatch(name());
    }

    default boolean givesRows() {
        return whyUnreadable().isEmpty() && !isPatch();
    }

    /** A sentence if the part lies in another backup that cannot be found, and {@link #whyUnreadable} does not say so. Usually empty. */
    default String missingBase() {
        return "";
    }

    /** The commands of the mutations that had not reached this part, oldest first. Renames and dropped columns are among them. */
    default List<PendingMutation> pending() {
        return List.of();
    }

    /**
     * Says that the part will be unpacked. A backup that can only be read from its start then takes out the announced parts in
     * one pass, and keeps in this folder those that it meets before their turn. Announce them in the order of their use.
     *
     * @return how many more bytes the folder will need
     */
    default long announce(Path folder) {
        return 0;
    }

    /** Ends the pass that {@link #announce} has begun for this folder. */
    default void withdraw(Path folder) {}

    /** Whether parts that are unpacked side by side would have to wait in the announced folder. */
    default boolean isSequential() {
        return false;
    }

    /** In a sequential backup, parts cost least if they are unpacked in the order of these numbers. */
    default int position() {
        return 0;
    }

    /** Empty if only unpacking the part would tell how many rows it has. */
    default OptionalLong rows() {
        return OptionalLong.empty();
    }

    /** The value of the partition key in the format {@code RowBinary}. Empty if only unpacking the part would tell it. */
    default Optional<byte[]> partitionValue() {
        return Optional.empty();
    }

    boolean hasProjections();

    /** Reads all files of the part. Advances the job by the bytes read. */
    void check(Job job);

    /** Leaves out projections, which only repeat the rows. The files may be used only after this has returned. */
    void unpackInto(Path folder, Job job);
}
