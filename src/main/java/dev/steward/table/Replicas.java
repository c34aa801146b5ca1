package dev.steward.table;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** The replicas of a live table. */
public final class Replicas {
    private Replicas() {}

    /** Steward can track new inserts on only one server. Returns a warning if the table is on several. */
    public static Optional<String> whyNotWatched(
            FoundTable table, String cluster, String databaseEngine, Session session) {
        TableEngine.Family family = TableEngine.of(table.definition()).family();
        Sql replicated = Sql.of(
                "SELECT 1 FROM system.replicas WHERE database = ? AND table = ? AND total_replicas > 1",
                table.name().database(),
                table.name().table());
        boolean spread = !cluster.isEmpty()
                || Replication.isManaged(databaseEngine)
                || family == TableEngine.Family.SHARED
                || (family == TableEngine.Family.REPLICATED && session.exists(replicated));
        return Optional.of(
                        table.name()
                                + " is on several servers. Rows that are inserted on another server while this plan runs may be set aside or lost with the old rows.")
                .filter(why -> spread);
    }

    /** Whether this replica is cut off from Keeper, or has had to wait more than a minute for some rows. */
    public static boolean isBehind(FoundTable table, Session session) {
        Sql query = Sql.of(
                "SELECT 1 FROM system.replicas WHERE database = ? AND table = ? AND (is_readonly OR absolute_delay > 60)",
                table.name().database(),
                table.name().table());
        return TableEngine.of(table.definition()).family() == TableEngine.Family.REPLICATED && session.exists(query);
    }

    /** Refuses unless the change would reach every replica. */
    public static void requireAll(TableName name, TableEngine live, String cluster, Session session) {
        if (live.family() != TableEngine.Family.REPLICATED) {
            return;
        }
        Sql query = Sql.of(
                "SELECT toInt64(total_replicas) AS total, toInt64(active_replicas) AS active FROM system.replicas WHERE database = ? AND table = ?",
                name.database(),
                name.table());
        List<Long> replicas = session.first(query, row -> List.of(row.number("total"), row.number("active")))
                .orElse(List.of(1L, 1L));
        long reached = cluster.isEmpty()
                ? 1
                : session.number(Sql.of(
                        "SELECT toInt64(count()) AS hosts FROM system.clusters WHERE cluster = ? AND shard_num IN (SELECT shard_num FROM system.clusters WHERE cluster = ? AND is_local)",
                        cluster,
                        cluster));
        if (replicas.get(0) > Math.min(reached, replicas.get(1))) {
            throw new Refusal(
                    name + " has " + replicas.get(0) + " replicas, of which " + replicas.get(1)
                            + " are active. This plan would reach " + reached + ".",
                    Remedy.of(
                            "The table must be replaced on every replica. Wait until all replicas are active, and name a cluster that includes them all.",
                            Action.ON_CLUSTER));
        }
    }
}
