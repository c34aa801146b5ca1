package dev.steward.activity;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.StorageUnreachable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables in all complete backups of one repository. It keeps no backup open.
 *
 * @param gaps a sentence for each backup that was not searched
 */
public record RepositoryTables(String name, Map<BackupInfo, List<SavedTable>> byBackup, List<String> gaps) {
    private static final int AT_ONCE = 3;
    /** A compressed tar must be read to its end before its tables are known. */
    private static final long LARGEST_COMPRESSED_TAR = 256_000_000;

    /** A backup that has not changed since the earlier reading is not opened again. */
    public static RepositoryTables read(
            String name, Repository repository, @Nullable RepositoryTables earlier, Job job) {
        var byBackup = new ConcurrentHashMap<BackupInfo, List<SavedTable>>();
        List<String> gaps = Parallel.map(repository.listIfThere(job), AT_ONCE, job, info -> {
            List<SavedTable> known = earlier == null ? null : earlier.byBackup.get(info);
            if (known != null) {
                byBackup.put(info, known);
            } else if (!info.isReadable()) {
                return "Backup " + info.name() + " cannot be read. " + info.error();
            } else if (info.bytes() > LARGEST_COMPRESSED_TAR && info.name().matches(".*\\.(tar\\.\\w+|tgz|tzst)")) {
                return "Backup " + info.name() + " was not searched, because all of its " + info.size()
                        + " would have to be read.";
            } else if (info.isComplete()) {
                try {
                    byBackup.put(
                            info, tablesIn(name, repository, repository.open(info.name(), job.subJob(progress -> {}))));
                } catch (Cancelled | StorageUnreachable ofAllBackups) {
                    throw ofAllBackups;
                } catch (Failure failure) {
                    return "Backup " + info.name() + " was not searched. " + failure.problem();
                }
            }
            return "";
        });
        return new RepositoryTables(
                name,
                Map.copyOf(byBackup),
                gaps.stream().filter(gap -> !gap.isEmpty()).toList());
    }

    public Stream<SavedTable> tables() {
        return byBackup.values().stream().flatMap(List::stream);
    }

    private static List<SavedTable> tablesIn(String name, Repository repository, Backup backup) {
        return BackupItem.allIn(backup).stream()
                .filter(LiveTables::isListed)
                .map(item -> new SavedTable(
                        name,
                        repository,
                        backup.info(),
                        item,
                        backup.table(item.id().table()).orElseThrow().uuid()))
                .toList();
    }
}
