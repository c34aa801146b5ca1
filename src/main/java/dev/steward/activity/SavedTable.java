package dev.steward.activity;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.archive.TableData;
import dev.steward.backup.BackupItem;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One table in one complete backup.
 *
 * @param repositoryName the user's name for the repository
 * @param clockShift what must be added to the backup's times to get UTC
 */
public record SavedTable(
        String repositoryName,
        Repository repository,
        BackupInfo backup,
        BackupItem item,
        @Nullable UUID uuid,
        SavedOn on,
        RowsHeld held,
        Duration clockShift) {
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
        return requireNonNullElse(backup.startedAt(), Instant.EPOCH).plus(clockShift);
    }

    /** When the backup ended, as far as it records that. */
    public Instant end() {
        return Optional.ofNullable(backup.endedAt())
                .map(end -> end.plus(clockShift))
                .orElse(time());
    }

    public Backup open(Job job) {
        return repository.open(backup.name(), job);
    }

    /** Of a cluster's backup, this is only the shard that these rows are in. */
    Backup openRows(Job job) {
        return on.shard() == 0 ? open(job) : open(job).ofShard(on.shard());
    }

    /**
     * ClickHouse's own backups record the server's local time, which is read as UTC. West of Greenwich, a backup that was made after an accident would seem to be from before it.
     * East of Greenwich, the time of its file limits the error.
     */
    SavedTable madeAt(Duration utcOffset) {
        return !utcOffset.isNegative() || !backup.isNative()
                ? this
                : new SavedTable(repositoryName, repository, backup, item, uuid, on, held, utcOffset.negated());
    }

    /** A backup of data parts does not list their rows. Empty if they cannot be counted cheaply, or come from several shards. */
    public Optional<Long> countRows(Job job) {
        if (!hasRows() || item.rows() != SavedPartition.UNCOUNTED || item.parts() > MOST_PARTS_COUNTED) {
            return Optional.of(item.rows()).filter(rows -> hasRows() && rows >= 0);
        }
        TableData data = openRows(job).dataOf(name());
        if (data.shards() > 1) {
            return Optional.empty();
        }
        Function<DataPart, OptionalLong> count = part -> part.givesRows() ? part.rows() : OptionalLong.empty();
        List<OptionalLong> counts = Parallel.map(data.parts(), Storage.PARALLEL_REQUESTS, job, count);
        return counts.isEmpty() || counts.contains(OptionalLong.empty())
                ? Optional.empty()
                : Optional.of(
                        counts.stream().mapToLong(OptionalLong::orElseThrow).sum());
    }
}
