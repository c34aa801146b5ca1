package dev.steward.restore.cluster;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ShardShare;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.ClusterPlan;
import dev.steward.journal.NodePlan;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.step.load.LoadRows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Spreads the rows of a backup over a cluster that has other shards than the backup. */
final class Resharding {
    private final RestoreRequest request;
    private final Cluster cluster;
    private final Session session;
    private final Map<TableName, ShardingKey> keys = new TreeMap<>();
    private final Map<TableName, Map<String, SavedPartition>> sent = new HashMap<>();
    private @Nullable Map<ObjectId, Definition> liveDistributed;

    Resharding(RestoreRequest request, Cluster cluster, Session session) {
        this.request = request;
        this.cluster = cluster;
        this.session = session;
    }

    /** The rows of a table that this node gets. */
    RowSource shareOf(TableName table, RowSource all, ClusterNode node, Predicate<TableName> isOnAllShards) {
        if (!cluster.isSharded() || all.slices().isEmpty() || isOnAllShards.test(table)) {
            return all;
        }
        ShardingKey key = keys.computeIfAbsent(table, absent -> ShardingKey.of(requireKey(table), all.storage()));
        return new ShardShare(
                all,
                key.conditionFor(node.shard(), cluster.weights()),
                sent.computeIfAbsent(table, first -> new ConcurrentHashMap<>()));
    }

    boolean isDistributed(TableName table) {
        return !keysOf(table).isEmpty();
    }

    List<Note> notes() {
        List<TableName> random = keys.entrySet().stream()
                .filter(table -> !table.getValue().isOwn())
                .map(Map.Entry::getKey)
                .toList();
        var notes = new ArrayList<Note>();
        if (!keys.isEmpty()) {
            notes.add(
                    Note.warning(
                            "The rows of " + Amounts.some(List.copyOf(keys.keySet())) + " are spread over the "
                                    + cluster.shards().size()
                                    + " shards by their sharding keys. All rows travel to each shard, which keeps its own, so this takes longer than a restore into the same shards."));
        }
        if (!random.isEmpty()) {
            notes.add(Note.info("The sharding key of " + Amounts.some(random)
                    + " is random or missing, so the rows are spread by a hash."));
        }
        return notes;
    }

    /** For each table that all shards load, the check that they have every row once. A table that an earlier run has put in place somewhere has passed it. */
    Map<Step, Subject> checksOf(List<NodePlan> plans) {
        var shares = new TreeMap<TableName, Map<Integer, CheckShards.Share>>();
        var loadedLate = new HashSet<TableName>();
        for (NodePlan plan : plans) {
            boolean changesFirst = false;
            for (Step step : plan.plan().steps()) {
                changesFirst |= !step.isPreparation() && !ClusterPlan.isSnapshot(step);
                if (step instanceof LoadRows load && load.load().source() instanceof ShardShare) {
                    if (changesFirst) {
                        loadedLate.add(load.names().name());
                    }
                    shares.computeIfAbsent(load.names().name(), first -> new TreeMap<>())
                            .putIfAbsent(plan.node().shard(), new CheckShards.Share(plan.node(), load));
                }
            }
        }
        boolean fingerprinted = !request.options().allows(Permission.NO_FINGERPRINT);
        var checks = new LinkedHashMap<Step, Subject>();
        shares.forEach((table, byShard) -> {
            if (byShard.size() == cluster.shards().size()) {
                if (loadedLate.contains(table)) {
                    throw new Refusal(
                            "The rows of " + table
                                    + " can be loaded only after other changes, so Steward could not check the shards together before it changes anything.",
                            "First restore what the table needs, such as a dictionary in a column's default. If an earlier restore was left halfway, finish that first.");
                }
                checks.put(new CheckShards(table, List.copyOf(byShard.values()), fingerprinted), Subject.of(table));
            }
        });
        return checks;
    }

    private String requireKey(TableName table) {
        List<String> found = keysOf(table);
        List<String> given = found.stream().filter(key -> !key.isEmpty()).toList();
        if (found.isEmpty() || given.size() > 1) {
            throw new Refusal(
                    "Steward cannot tell which shard of " + cluster.name() + " gets which rows of " + table + ". "
                            + (found.isEmpty()
                                    ? "No Distributed table writes into it, on the server or in the backup."
                                    : "Its Distributed tables have different sharding keys."),
                    Remedy.of(
                            "Create one Distributed table with the key that you want, or leave the table out.",
                            Action.EXCLUDE));
        }
        return given.isEmpty() ? "" : given.get(0);
    }

    /** A live Distributed table decides, because it routes the inserts that come later. */
    private List<String> keysOf(TableName table) {
        if (liveDistributed == null) {
            liveDistributed = new LiveSchema(session)
                    .definitions(session.list(
                            Sql.of("SELECT database, name FROM system.tables WHERE engine = 'Distributed'"),
                            row -> ObjectId.of(row.table("name"))));
        }
        List<String> live = ShardingKey.over(
                request.renaming().apply(ObjectId.of(table)).table(),
                liveDistributed.entrySet().stream(),
                name -> session.topology().expand(name).equals(cluster.name()));
        Backup backup = request.backup();
        return !live.isEmpty()
                ? live
                : ShardingKey.over(
                        table,
                        backup.databases().stream()
                                .flatMap(database -> database.objects().stream())
                                .filter(other -> other.engine().equals("Distributed"))
                                .map(other -> Map.entry(ObjectId.of(other.name()), backup.definitionOf(other.name()))),
                        any -> true);
    }
}
