package dev.steward.activity;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.Repository;
import dev.steward.archive.SavedCluster;
import dev.steward.archive.SharedRows;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.StorageUnreachable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables in the complete backups of one repository, and the backups there that have failed. It keeps no backup open. */
public record RepositoryTables(
        String name,
        Map<BackupInfo, List<SavedTable>> byBackup,
        List<BackupInfo> failed,
        List<UnreadBackups> gaps,
        SharedRows shared) {
    private static final int AT_ONCE = 3;

    /** A compressed tar must be read to its end before its tables are known. */
    private static final long LARGEST_COMPRESSED_TAR = 256_000_000;

    /** A backup that has not changed since the earlier reading is not opened again, unless something has gone that it may need. It fails for a folder that is not there, which may be a share that is not mounted. */
    public static RepositoryTables read(
            String name, Repository repository, @Nullable RepositoryTables earlier, Job job) {
        return readSince(Instant.MIN, name, repository, earlier, job);
    }

    /** The same, without the backups that began before that time. */
    public static RepositoryTables readSince(
            Instant time, String name, Repository repository, @Nullable RepositoryTables earlier, Job job) {
        List<BackupInfo> backups = repository.list(job).stream()
                .filter(info -> !requireNonNullElse(info.startedAt(), time).isBefore(time))
                .toList();
        SharedRows shared = backups.stream().anyMatch(info -> info.traits().incremental())
                ? repository.sharedRows()
                : SharedRows.NONE;
        Map<BackupInfo, List<SavedTable>> before = earlier != null
                        && shared.hasAllOf(earlier.shared)
                        && Set.copyOf(backups).containsAll(earlier.byBackup.keySet())
                ? earlier.byBackup
                : Map.of();
        var byBackup = new ConcurrentHashMap<BackupInfo, List<SavedTable>>();
        List<Optional<UnreadBackups>> gaps = Parallel.map(backups, AT_ONCE, job, info -> {
            List<SavedTable> known = before.get(info);
            if (known != null
                    && known.stream().allMatch(table -> table.held().lack().isEmpty())) {
                byBackup.put(info, known);
            } else if (!info.isReadable()) {
                return Optional.of(UnreadBackups.of(name, info, "cannot be read. " + info.error(), false));
            } else if (info.bytes() > LARGEST_COMPRESSED_TAR && info.name().matches(".*\\.(tar\\.\\w+|tgz|tzst)")) {
                String why = "was not searched, because all of its " + info.size() + " would have to be read.";
                return Optional.of(UnreadBackups.of(name, info, why, false));
            } else if (info.isComplete()) {
                try {
                    Backup backup = repository.open(info.name(), job.subJob(progress -> {}));
                    byBackup.put(info, tablesIn(name, repository, backup, shared));
                } catch (Cancelled | StorageUnreachable ofAllBackups) {
                    throw ofAllBackups;
                } catch (Failure failure) {
                    String why = "was not searched. "
                            + (failure instanceof NeedsSecret ? failure.getMessage() : failure.problem());
                    return Optional.of(UnreadBackups.of(name, info, why, failure instanceof DamagedBackup));
                }
            }
            return Optional.empty();
        });
        List<BackupInfo> failed = backups.stream()
                .filter(info -> info.state() == BackupInfo.State.FAILED)
                .toList();
        List<UnreadBackups> unread = gaps.stream().flatMap(Optional::stream).toList();
        return new RepositoryTables(name, Map.copyOf(byBackup), failed, unread, shared);
    }

    public Stream<SavedTable> tables() {
        return byBackup.values().stream().flatMap(List::stream);
    }

    /** A cluster's backup has each table once for each shard. */
    private static List<SavedTable> tablesIn(String name, Repository repository, Backup backup, SharedRows shared) {
        var tables = new ArrayList<SavedTable>();
        for (int shard : backup.cluster().map(SavedCluster::saved).orElse(List.of(0))) {
            Backup part = shard == 0 ? backup : backup.ofShard(shard);
            SavedOn on = SavedOn.of(part, shard);
            BackupItem.allIn(part).stream().filter(LiveTables::isListed).forEach(item -> {
                UUID uuid = part.table(item.id().table()).orElseThrow().uuid();
                RowsHeld held = RowsHeld.in(part, item.id().table(), shared);
                tables.add(new SavedTable(name, repository, backup.info(), item, uuid, on, held, Duration.ZERO));
            });
        }
        return tables;
    }
}
