package dev.steward.backup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Coverage;
import dev.steward.clickhouse.Server;
import java.util.List;
import java.util.Set;

/**
 * Backups of one series are made to replace each other, so only they count against each other in a prune.
 *
 * @param host empty on ClickHouse Cloud, whose nodes come and go
 * @param serverId tells apart two servers that have the same host name; empty if the backup does not record it
 */
record Series(boolean bySteward, String host, String serverId, String selectionId, boolean schemaOnly, String keyId) {
    Series {
        host = Server.isOfCloud(serverId) ? "" : host;
    }

    static Series of(BackupInfo backup, Coverage coverage) {
        String serverId = coverage.scope() == null ? "" : coverage.scope().serverId();
        var traits = backup.traits();
        return new Series(
                backup.isStewards(),
                backup.host(),
                serverId,
                traits.selectionId(),
                traits.schemaOnly(),
                traits.keyId());
    }

    /** A backup that names no server joins those that do, unless they are of several servers. */
    Series among(Set<Series> all) {
        List<Series> named = all.stream()
                .filter(other -> !other.serverId.isEmpty() && other.mayInclude(this))
                .toList();
        return named.size() == 1 ? named.get(0) : this;
    }

    boolean mayInclude(Series other) {
        return equals(other) || other.equals(new Series(bySteward, host, "", selectionId, schemaOnly, keyId));
    }

    /** Whether a backup of the other series may hold slices that one of this series can use. */
    boolean mayShareWith(Series other) {
        return host.equals(other.host) && serverId.equals(other.serverId) && keyId.equals(other.keyId);
    }
}
