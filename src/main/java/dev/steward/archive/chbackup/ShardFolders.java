package dev.steward.archive.chbackup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.SavedCluster;
import dev.steward.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the backups of the shards inside a cluster's backup. */
final class ShardFolders {
    private ShardFolders() {}

    static String prefixIn(String backup) {
        String first = SavedCluster.nameOf(backup, 1);
        return first.substring(0, first.length() - 1);
    }

    /** None for a backup of one server. */
    static List<BackupInfo> listedBy(Manifest manifest, BackupStore store, String backup) {
        return Optional.ofNullable(manifest.scope()).map(Manifest.Scope::cluster).stream()
                .flatMap(cluster -> cluster.saved().stream())
                .map(shard -> require(store, backup, shard))
                .toList();
    }

    static BackupInfo require(BackupStore store, String backup, int shard) {
        return new ChBackupFormat()
                .recognize(store, SavedCluster.nameOf(backup, shard))
                .orElseThrow(() -> new DamagedBackup(backup, "the folder of shard " + shard + " is missing"));
    }

    /** All that may exist, also while the backup is being written. If its summary cannot be read, its files tell. */
    static List<String> namesIn(String backup, Optional<BackupInfo> summary, Storage storage) {
        String prefix = prefixIn(backup);
        if (summary.isEmpty()) {
            return storage.keys(prefix.substring(0, prefix.length() - 1)).stream()
                    .map(key -> prefix + key.substring(prefix.length()).replaceFirst("/.*", ""))
                    .distinct()
                    .toList();
        }
        BackupInfo info = summary.get();
        int shards =
                info.state() == BackupInfo.State.DELETING ? 0 : info.traits().shards();
        return IntStream.rangeClosed(1, shards)
                .mapToObj(shard -> SavedCluster.nameOf(backup, shard))
                .toList();
    }
}
