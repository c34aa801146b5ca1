package dev.steward.backup;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.archive.SavedReplica;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the replicas of a shard's tables, so that a restore can tell which shards have the same rows. */
final class ShardReplicas {
    private record Line(TableName table, String own, String registered) {}

    private ShardReplicas() {}

    /** It leaves out the tables whose replicas the server cannot list, or the user may not see. */
    static Map<TableName, SavedReplica> of(List<RowBackup.Table> tables, String cluster, Session session) {
        List<RowBackup.Table> replicated = tables.stream()
                .filter(table -> table.holder().definition().isReplicated())
                .toList();
        var replicas = new HashMap<TableName, SavedReplica>();
        if (replicated.isEmpty()) {
            return replicas;
        }
        int nodes = session.topology()
                .own(cluster)
                .flatMap(Cluster::localShard)
                .map(shard -> shard.replicas().size())
                .orElse(Integer.MAX_VALUE);
        Map<TableName, List<Line>> lines = read(replicated, session).stream().collect(groupingBy(Line::table));
        for (RowBackup.Table table : replicated) {
            List<Line> own = lines.get(table.holder().name());
            if (own != null) {
                List<String> names = own.stream().map(Line::registered).toList();
                replicas.put(table.name(), new SavedReplica(own.get(0).own(), names, nodes));
            }
        }
        return replicas;
    }

    private static List<Line> read(List<RowBackup.Table> tables, Session session) {
        Sql query = Sql.of(
                "SELECT database, table, replica_name, arrayJoin(mapKeys(replica_is_active)) AS registered FROM system.replicas WHERE database IN ?",
                tables.stream().map(table -> table.name().database()).distinct().toList());
        return ServerFailure.unlessRejected(() -> session.list(
                        query,
                        row -> new Line(row.table("table"), row.string("replica_name"), row.string("registered"))))
                .orElse(List.of());
    }
}
