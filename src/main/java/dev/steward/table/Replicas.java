package dev.steward.table;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.Reach;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a change to a live table must heed if the table is on several nodes. */
public final class Replicas {
    /** A node that is down runs no insert. */
    public static final Map<String, String> ANY_NODES = Map.of("skip_unavailable_shards", "1");

    /** For a table of a Replicated database whose rows cannot be replaced. */
    public static final Remedy APPEND_OR_ELSEWHERE = Remedy.of(
            "Append the rows that are missing, or restore the table into a database that is not Replicated.",
            Action.APPEND,
            Action.OTHER_NAME);

    private Replicas() {}

    /** Steward can track new inserts on only one server. Returns a warning if the table is on several. */
    public static Optional<String> whyNotWatched(
            FoundTable table, OnCluster cluster, String databaseEngine, Session session) {
        boolean spread = !cluster.isNone()
                || Replication.isManaged(databaseEngine)
                || TableEngine.of(table.definition()).family() == TableEngine.Family.SHARED
                || statusOf(table, session).filter(status -> status.total() > 1).isPresent();
        return Optional.of(
                        table.name()
                                + " is on several servers. Rows that are inserted on another server while this plan runs may be set aside or lost with the old rows.")
                .filter(why -> spread);
    }

    /** The same, where only partitions are replaced. The replicas of a table bring their inserts to this one, which keeps them. */
    public static Optional<String> whyNotWatchedInPlace(
            FoundTable table, OnCluster cluster, String databaseEngine, Session session) {
        if (!table.definition().isReplicated()) {
            return whyNotWatched(table, cluster, databaseEngine, session);
        }
        return Optional.of(
                        table.name()
                                + " is on several servers, and its merges or its TTL change rows. Rows that are inserted on another server while this plan runs may be mixed with the old rows, and set aside with them.")
                .filter(why -> !Rows.keepTheirValues(table.definition()) && hasPeers(table, session));
    }

    /** Empty if the queries that run on the table's other replicas can be seen. */
    public static Optional<String> whyInsertsAreUnseen(FoundTable table, Session session) {
        return Optional.of(
                        table.name()
                                + " is on several servers, and Steward cannot see the queries of the others. That takes the grant REMOTE, and a cluster that lists them. If a long insert is under way there, the rows that it has stored so far would be set aside.")
                .filter(why -> hasPeers(table, session)
                        && processesOfPeers(table, session).isEmpty());
    }

    /** {@code system.processes} of all replicas. Empty if there is only this one, or the others cannot be asked. */
    public static Optional<Sql> processesOfPeers(FoundTable table, Session session) {
        return statusOf(table, session)
                .filter(status -> status.active() > 1)
                .flatMap(status -> session.topology().own().stream()
                        .filter(cluster -> cluster.replicas().size() >= status.active())
                        .sorted(Comparator.comparing(
                                cluster -> cluster.replicas().size()))
                        .filter(cluster -> hasAllReplicas(cluster, status, session))
                        .findFirst())
                .map(cluster -> Sql.of("clusterAllReplicas(?, system.processes)", cluster.name()));
    }

    /** Waits until this replica has what the others had accepted before. Returns the tables that are read-only, or lag too far to be waited for. */
    private static Stream<ReplicaStatus> catchUp(List<FoundTable> tables, Session session) {
        Set<TableName> replicated = tables.stream()
                .filter(table -> table.definition().isReplicated())
                .map(FoundTable::name)
                .collect(toSet());
        return replicated.isEmpty()
                ? Stream.empty()
                : ServerFailure.unlessDenied(() -> ReplicaStatus.behindAmong(replicated::contains, session))
                        .orElse(List.of())
                        .stream();
    }

    /** Rows that a replica fetches later would pass for new inserts, and stay beside their copies from the backup. */
    public static void requireCurrent(FoundTable table, Session session) {
        catchUp(List.of(table), session).findFirst().map(Replicas::behind).ifPresent(Refusal::raise);
    }

    /** The same for a comparison or a plan. A read-only replica can be looked at, and is refused when a plan is applied. */
    public static void requireCurrentOrReadOnly(List<FoundTable> tables, Session session) {
        catchUp(tables, session)
                .filter(status -> !status.readOnly())
                .findFirst()
                .map(Replicas::behind)
                .ifPresent(Refusal::raise);
    }

    private static Refusal behind(ReplicaStatus status) {
        return new Refusal(
                "This replica of " + status.table() + " " + status.fault()
                        + ". Rows that it has yet to fetch would look missing, and be duplicated.",
                "Wait until it has caught up, or connect to another replica.");
    }

    /** Refuses unless a swap would reach every replica. */
    public static void requireAll(FoundTable table, Reach reach, Session session) {
        ReplicaStatus status = statusOf(table, session).orElse(null);
        if (status != null && status.total() > Math.min(reach.replicas(), status.active())) {
            String advice =
                    "A table with another definition must be replaced on every replica at once. Wait until all replicas are active, and name a cluster of this shard's replicas. Or restore it under another name, and exchange the two tables yourself.";
            throw new Refusal(
                    table.name() + " has " + status.total() + " replicas, of which " + status.active()
                            + " are active. This plan would reach " + reach.replicas() + ".",
                    Remedy.of(advice, Action.ON_CLUSTER, Action.OTHER_NAME));
        }
    }

    /** The nodes that run a statement about a live table. */
    public static Reach reachOf(TableName table, OnCluster cluster, Session session) {
        return reachOf(table.database(), new LiveSchema(session).engineOf(table.database()), cluster, session);
    }

    public static Reach reachOf(String database, String engine, OnCluster cluster, Session session) {
        return cluster.isNone() && !engine.equals("Replicated")
                ? Reach.THIS_NODE
                : session.topology().reach(cluster, database, engine);
    }

    /** Whether the other nodes that run a statement have other rows in this table than this node. */
    public static boolean haveOtherRows(Reach reach, Definition table) {
        return reach.sharded() || (!reach.isOneNode() && TableEngine.of(table).family() == TableEngine.Family.PLAIN);
    }

    /** For the undo of a statement that has run on several nodes. Empty if this node's rows stand for those of the others. */
    public static Optional<String> whyOthersAreUnchecked(FoundTable table, OnCluster cluster, Session session) {
        Reach reach = reachOf(table.name(), cluster, session);
        return Optional.of("Undo would set " + table.name() + " aside on every node of " + reach.words()
                        + ", with any rows that have been inserted there since. Steward has looked only at this node.")
                .filter(why -> Rows.areIn(table.definition()) && haveOtherRows(reach, table.definition()));
    }

    /** A Replicated database sends MOVE PARTITION to all its nodes, but not the DROP PART with which Steward takes rows out of a replicated table. */
    public static void requireMovable(TableName name, Definition table, Session session) {
        Reach reach = reachOf(name, OnCluster.NONE, session);
        if (haveOtherRows(reach, table) && !table.isReplicated()) {
            throw new Refusal(
                    "Steward cannot take rows out of " + name + ". Every node of " + reach.words()
                            + " would move its own rows, and only this node would get others in their place.",
                    APPEND_OR_ELSEWHERE);
        }
    }

    public static boolean hasPeers(FoundTable table, Session session) {
        return statusOf(table, session).filter(status -> status.active() > 1).isPresent();
    }

    private static boolean hasAllReplicas(Cluster cluster, ReplicaStatus status, Session session) {
        Sql query = Sql.of(
                "SELECT toInt64(uniqExact(replica_name)) FROM clusterAllReplicas(?, system.replicas) WHERE zookeeper_path = ?",
                cluster.name(),
                status.path());
        return ServerFailure.unlessRejected(() -> session.preferring(ANY_NODES).number(query))
                        .orElse(0L)
                >= status.active();
    }

    private static Optional<ReplicaStatus> statusOf(FoundTable table, Session session) {
        return table.definition().isReplicated() ? ReplicaStatus.of(table.name(), session) : Optional.empty();
    }
}
