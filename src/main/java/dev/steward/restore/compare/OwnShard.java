package dev.steward.restore.compare;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupScope;
import dev.steward.clickhouse.Session;

/** Finds the part of a cluster's backup that is about the connected server. */
public final class OwnShard {
    private OwnShard() {}

    /** Any other backup is returned as it is, and so is one of which this server is no shard. A cluster that has other shards by now may have moved its rows. */
    public static Backup in(Backup backup, Session session) {
        return backup.cluster().stream()
                .filter(saved -> session.topology().own().stream()
                        .noneMatch(now -> now.name().equals(saved.name())
                                && !now.weights().equals(saved.weights())))
                .flatMap(cluster -> cluster.saved().stream())
                .map(backup::ofShard)
                .filter(shard -> isOfThisShard(shard, session))
                .findFirst()
                .orElse(backup);
    }

    private static boolean isOfThisShard(Backup shard, Session session) {
        BackupScope scope = shard.coverage().scope();
        return scope != null
                && (scope.serverId().equals(session.serverId())
                        || scope.position().isSameShardAs(session.topology().position()));
    }
}
