package dev.steward.restore.step;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.Replicas;
import dev.steward.text.Amounts;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Reads the result of statements with ON CLUSTER back from every node. The steps themselves have read it back from this node.
 *
 * @param created the UUIDs that the plan has chosen, which must be the same on all nodes
 */
public record CheckCluster(OnCluster cluster, List<TableName> tables, Set<UUID> created) implements Step {

    /** The steps, and then this check if any of them has changed a live object on a cluster. */
    public static List<Step> after(List<Step> steps) {
        return Stream.concat(steps.stream(), of(steps.stream().map(Step::facts).toList()).stream())
                .toList();
    }

    public static Optional<Step> of(List<StepFacts> steps) {
        var changed = new TreeMap<TableName, OnCluster>();
        var created = new HashSet<UUID>();
        for (StepFacts step : steps) {
            step.swapNames()
                    .ifPresent(names -> changed.merge(
                            names.name(), names.cluster(), (first, later) -> first.isNone() ? later : first));
            if (step instanceof ObjectFacts.ModifyView view) {
                changed.put(view.name(), view.cluster());
            } else if (step instanceof ObjectFacts.CreateObject creation) {
                Optional.ofNullable(creation.uuid()).ifPresent(created::add);
                creation.subject().ifPresent(live -> changed.put(live.table(), creation.cluster()));
            }
        }
        changed.values().removeIf(OnCluster::isNone);
        return changed.values().stream()
                .findFirst()
                .map(cluster -> new CheckCluster(cluster, List.copyOf(changed.keySet()), created));
    }

    @Override
    public String description() {
        return "Check the result on every node of " + cluster;
    }

    @Override
    public Sql sql() {
        var uuids = new TreeSet<>(Set.of(""));
        created.forEach(uuid -> uuids.add(uuid.toString()));
        var names = tables.stream()
                .map(table -> List.of(table.database(), table.table()))
                .toList();
        return Sql.of("""
                SELECT database, name, toInt64(count()) AS nodes, toInt64(uniqExact(as_select)) AS queries,
                    toInt64(uniqExact(uuid)) AS uuids, toInt64(max(toString(uuid) IN ?)) AS created
                FROM clusterAllReplicas(?, system.tables) WHERE (database, name) IN ? GROUP BY database, name""", List.copyOf(uuids), cluster.name(), names);
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.CheckCluster();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("REMOTE ON *.*"));
    }

    @Override
    public void apply(Session session) {}

    @Override
    public Optional<Effect> readBack(Session session) {
        List<Cluster.Replica> silent = silentNodes(session);
        if (!silent.isEmpty()) {
            return lacking(List.of("These nodes of " + cluster
                    + " do not answer, and will run the statements when they are back: " + Amounts.some(silent) + "."));
        }
        int nodes = session.topology().require(cluster.name()).replicas().size();
        List<String> faults =
                session.preferring(Map.of("skip_unavailable_shards", "0")).list(sql(), row -> faultIn(row, nodes));
        return lacking(
                faults.stream().filter(fault -> !fault.isEmpty()).sorted().toList());
    }

    /** Empty if the table is the same on all nodes. */
    private String faultIn(Row found, int nodes) {
        TableName table = found.table("name");
        if (found.number("nodes") != nodes) {
            return table + " is on " + found.number("nodes") + " of the " + nodes + " nodes of " + cluster + ".";
        }
        boolean differs = found.number("queries") > 1 || (found.number("created") > 0 && found.number("uuids") > 1);
        return differs ? table + " is not the same on all nodes of " + cluster + "." : "";
    }

    /** A node need not recognise itself in the cluster, so the number of answers decides whether any is missing. */
    private List<Cluster.Replica> silentNodes(Session session) {
        Cluster all = session.topology().require(cluster.name());
        List<String> answered = session.preferring(Replicas.ANY_NODES)
                .strings(Sql.of(
                        "SELECT place FROM clusterAllReplicas(?, view(SELECT anyIf(concat(toString(shard_num), '/', toString(replica_num)), is_local) AS place FROM system.clusters WHERE cluster = ?))",
                        cluster.name(),
                        cluster.name()));
        return answered.size() >= all.replicas().size()
                ? List.of()
                : all.shards().stream()
                        .flatMap(shard -> shard.replicas().stream()
                                .filter(replica -> !answered.contains(shard.number() + "/" + replica.number())))
                        .toList();
    }

    private static Optional<Effect> lacking(List<String> faults) {
        String problem = faults.stream().limit(5).collect(joining(" "));
        String advice =
                "The table system.distributed_ddl_queue shows what each node has done. Once all have caught up, finish the restore.";
        return Optional.of(
                Effect.lacking(faults.isEmpty() ? null : new Failure(problem, Remedy.of(advice, Action.RECOVER))));
    }
}
