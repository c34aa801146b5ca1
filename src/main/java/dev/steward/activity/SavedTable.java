package dev.steward.activity;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.archive.TableData;
import dev.steward.backup.BackupItem;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.PartName;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One table in one complete backup.
 *
 * @param repositoryName the user's name for the repository
 */
public record SavedTable(
        String repositoryName,
        Repository repository,
        BackupInfo backup,
        BackupItem item,
        @Nullable UUID uuid) {
    static final Comparator<SavedTable> NEWEST_FIRST =
            Comparator.comparing(SavedTable::time).reversed();
    /** Counting reads a small file of each part. */
    private static final int MOST_PARTS_COUNTED = 300;

    public TableName name() {
        return item.id().table();
    }

    public boolean hasRows() {
        return item.hasRows();
    }

    /** When the backup began. */
    public Instant time() {
        return requireNonNullElse(backup.startedAt(), Instant.EPOCH);
    }

    /** When the backup ended, as far as it records that. */
    public Instant end() {
        return requireNonNullElse(backup.endedAt(), time());
    }

    public Backup open(Job job) {
        return repository.open(backup.name(), job);
    }

    /** A backup that names another host, and has another table of this name, says nothing about this server's table. */
    boolean isFrom(String host, @Nullable UUID liveUuid) {
        return backup.host().isEmpty() || backup.host().equals(host) || (uuid != null && uuid.equals(liveUuid));
    }

    /** A backup of data parts does not list their rows. Empty if they cannot be counted cheaply, or come from several shards. */
    public Optional<Long> countRows(Job job) {
        if (!hasRows() || item.rows() != SavedPartition.UNCOUNTED || item.parts() > MOST_PARTS_COUNTED) {
            return Optional.of(item.rows()).filter(rows -> hasRows() && rows >= 0);
        }
        TableData data = open(job).dataOf(name());
        if (data instanceof TableData.DataParts parts && parts.shards() > 1) {
            return Optional.empty();
        }
        List<OptionalLong> counts = Parallel.map(
                data.parts(),
                Storage.PARALLEL_REQUESTS,
                job,
                part -> part.whyUnreadable().isEmpty()
                                && PartName.patched(part.name()).equals(part.name())
                        ? part.rows()
                        : OptionalLong.empty());
        return counts.isEmpty() || counts.contains(OptionalLong.empty())
                ? Optional.empty()
                : Optional.of(
                        counts.stream().mapToLong(OptionalLong::orElseThrow).sum());
    }
}
