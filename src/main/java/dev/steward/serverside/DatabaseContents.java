package dev.steward.serverside;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;

/**
 * What Steward has learnt of a database in a backup, before the server restores it.
 *
 * @param hasTtls whether some tables are to be created before the others, so that their TTLs can be stopped before they get rows
 * @param later the objects that are not among those tables, and that none of them needs
 * @param mayHavePeers whether a table could fetch rows from other replicas, to which the backup's rows must not be added
 */
record DatabaseContents(boolean hasTtls, List<TableName> later, boolean mayHavePeers) {
    /** For a backup that Steward cannot read. A server without Keeper has no replicas. */
    static DatabaseContents unknown(Session session) {
        boolean mayHaveKeeper = ServerFailure.unlessDenied(
                        () -> session.list(Sql.of("EXISTS TABLE system.zookeeper"), row -> row.number("result"))
                                .contains(1L))
                .orElse(true);
        return new DatabaseContents(false, List.of(), mayHaveKeeper);
    }

    /** A refreshable view is never created early: it would run on empty tables, and overwrite its target with nothing. */
    static DatabaseContents in(Backup backup, String database, Job job) {
        Set<ObjectId> objects = RestoreRequest.select(backup, List.of(database), List.of());
        backup.fetch(objects, job);
        var graph = new DependencyGraph(backup);
        var early = new HashSet<ObjectId>();
        for (ObjectId id : objects) {
            if (id.isTable() && Ttls.anyIn(backup.definitionOf(id))) {
                SortedSet<ObjectId> together = graph.lacking(Set.of(id), needed -> needed);
                together.add(id);
                if (together.stream().noneMatch(one -> backup.definitionOf(one).isRefreshable())) {
                    early.addAll(together);
                }
            }
        }
        return new DatabaseContents(
                !early.isEmpty(),
                objects.stream()
                        .filter(id -> id.isTable() && !early.contains(id))
                        .sorted()
                        .map(ObjectId::table)
                        .toList(),
                objects.stream()
                        .map(backup::definitionOf)
                        .anyMatch(object ->
                                object.engine().equals("Replicated") || ServerSide.hasFixedKeeperPath(object)));
    }
}
