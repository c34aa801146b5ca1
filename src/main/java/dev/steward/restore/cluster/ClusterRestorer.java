package dev.steward.restore.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.ClusterPlan;
import dev.steward.journal.Journal;
import dev.steward.journal.NodePlan;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Subject;
import dev.steward.restore.Restorer;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.NodeRole;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.step.JoinReplicas;
import dev.steward.rows.Partition;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Plans a restore on every node of a cluster. Each node gets an ordinary plan, and {@link ClusterPlan} joins them. */
public final class ClusterRestorer {
    private final RestoreRequest request;
    private final Backup whole;
    private final Cluster cluster;
    private final Journal journal;
    private final ScratchSpace space;
    private final Session session;
    private final ReplicaSets replicas;
    private final Resharding resharding;
    private final boolean shardForShard;
    private final List<ClusterNode> nodes;
    private final Map<ClusterNode, Plan> plans = new LinkedHashMap<>();
    private final List<Note> notes = new ArrayList<>();

    private ClusterRestorer(RestoreRequest request, Journal journal, ScratchSpace space, Session session) {
        this.request = request;
        this.journal = journal;
        this.space = space;
        this.session = session;
        whole = request.backup();
        var reached = new ClusterNodes(requireNonNull(request.wholeCluster()), session);
        cluster = reached.cluster();
        nodes = reached.all();
        replicas = new ReplicaSets(request);
        resharding = new Resharding(request, cluster, session);
        List<Integer> numbers =
                cluster.shards().stream().map(Cluster.Shard::number).toList();
        shardForShard = whole.cluster()
                .map(saved -> saved.weights().equals(cluster.weights()))
                .orElseGet(() -> whole.shards().equals(numbers));
    }

    public static Plan plan(RestoreRequest request, Journal journal, ScratchSpace space, Server server, Job job) {
        job.begin("Planning the restore");
        return new ClusterRestorer(request, journal, space, server.pinnedSession(job)).plan();
    }

    private Plan plan() {
        var limits = new ClusterLimits(request, cluster, session);
        notes.addAll(limits.require(shardForShard));
        var refusals = new LinkedHashMap<ClusterNode, Refusal>();
        for (ClusterNode node : nodes) {
            try {
                if (refusals.keySet().stream().noneMatch(other -> other.shard() == node.shard())) {
                    planOn(node).ifPresent(plan -> plans.put(node, plan));
                }
            } catch (Refusal refusal) {
                refusals.put(node, refusal);
            } catch (Failure failure) {
                throw node.naming(failure);
            }
        }
        requireNone(refusals);
        limits.requireNoDefinitionsInReplicatedDatabases(plans.values());
        if (plans.isEmpty()) {
            throw new Failure(
                    "No shard in backup " + whole.name() + " has the chosen objects and partitions.",
                    "Check their names.");
        }
        notes.addAll(resharding.notes());
        List<NodePlan> all = plans.entrySet().stream()
                .map(node -> new NodePlan(node.getKey(), node.getValue()))
                .toList();
        String title = Restorer.titleOf(request) + " on cluster " + cluster.name();
        List<Note> shown = Losses.require(notes, request.options().acceptsLoss());
        return ClusterPlan.of(title, all, resharding.checksOf(all), shown, session);
    }

    /** The user's answer will hold for all nodes, so the refusal names what each has against the plan. */
    private static void requireNone(Map<ClusterNode, Refusal> refusals) {
        if (refusals.isEmpty()) {
            return;
        }
        Refusal first = refusals.values().iterator().next();
        boolean alike = refusals.size() > 1
                && refusals.values().stream().allMatch(other -> other.problem().equals(first.problem()));
        var problems = new StringJoiner("\n");
        refusals.forEach((node, refusal) -> problems.add(node.naming(refusal).problem()));
        throw alike ? first : new Refusal(problems.toString(), first.remedy());
    }

    private Optional<Plan> planOn(ClusterNode node) {
        if (shardForShard && !whole.shards().contains(node.shard())) {
            return skip(node, "anything");
        }
        Backup backup = shardForShard ? whole.ofShard(node.shard()) : whole;
        Set<ObjectId> objects = request.objects().stream().filter(backup::holds).collect(toSet());
        Set<String> partitions = partitionsIn(backup, objects);
        objects.forEach(object -> notes.addAll(Losses.notes(whyRowsWouldStay(object, partitions, node))));
        if (objects.isEmpty() || (partitions.isEmpty() && !request.partitions().isEmpty())) {
            return skip(node, objects.isEmpty() ? "the chosen objects" : "the chosen partitions");
        }
        BiPredicate<TableName, Backup> mayShare =
                (table, other) -> shardForShard ? hadOneTable(backup, other, table) : isOnAllShards(table);
        List<ReplicaSets.Followed> followed = replicas.followedBy(node, backup, tablesFor(objects, backup), mayShare);
        if (followed.stream().anyMatch(table -> !plans.containsKey(table.leader()))) {
            return Optional.empty();
        }
        var joined = new HashMap<ObjectId, Definition>();
        Set<ObjectId> excluded =
                request.excluded().stream().filter(backup::holds).collect(toCollection(HashSet::new));
        for (ReplicaSets.Followed table : followed) {
            Optional<Definition> replica =
                    table.isLive() ? Optional.empty() : ReplicaSets.definitionFor(table, leadersPlan(table));
            replica.ifPresentOrElse(found -> joined.put(table.target(), found), () -> excluded.add(table.source()));
        }
        var plan = new Plan("", node.session().serverId(), List.of(), List.of());
        if (!excluded.containsAll(objects)) {
            boolean follows = followed.stream().anyMatch(table -> objects.contains(table.source()));
            RestoreRequest own = request.onOneNode(backup, objects, follows ? Set.of() : partitions, excluded);
            BiFunction<TableName, RowSource, RowSource> route =
                    (table, rows) -> shardForShard ? rows : resharding.shareOf(table, rows, node, this::isOnAllShards);
            plan = Restorer.plan(
                    own, new NodeRole(joined, this::withThisCluster), route, journal, space, node.session());
        }
        for (ReplicaSets.Followed table : followed) {
            var subject = Subject.of(table.target());
            if (joined.containsKey(table.target())
                    || leadersPlan(table).subjects().values().stream()
                            .anyMatch(other -> other.name().equals(subject.name()))) {
                plan = plan.followedBy(new JoinReplicas(table.target().table(), table.leader()), subject);
            }
        }
        return Optional.of(plan);
    }

    /** Only one of two such shards loads its rows. So where Steward has saved rows, an equal Keeper path is not proof enough. */
    private static boolean hadOneTable(Backup shard, Backup other, TableName table) {
        boolean hasRows = shard.savedRowsOf(table).filter(SavedRows::areSaved).isPresent();
        return hasRows ? shard.shares(table, other) : shard.mayShare(table, other);
    }

    private Plan leadersPlan(ReplicaSets.Followed table) {
        return requireNonNull(plans.get(table.leader()));
    }

    private Optional<Plan> skip(ClusterNode node, String what) {
        notes.add(Note.warning("The backup does not have " + what + " of shard " + node.shard() + ", so " + node.name()
                + " is left as it is."));
        return Optional.empty();
    }

    /** A shard may have had no rows in a chosen partition. */
    private Set<String> partitionsIn(Backup backup, Set<ObjectId> objects) {
        if (request.partitions().isEmpty() || !shardForShard) {
            return request.partitions();
        }
        Set<String> held = objects.stream()
                .filter(ObjectId::isTable)
                .flatMap(table -> RowSource.of(backup, table.table(), space.engine()).stream())
                .flatMap(rows -> rows.slices().stream())
                .flatMap(slice -> Stream.of(slice.partition(), slice.label()))
                .collect(toSet());
        return request.partitions().stream().filter(held::contains).collect(toSet());
    }

    /** A node's plan replaces only the partitions that its shard has saved. */
    private Optional<String> whyRowsWouldStay(ObjectId source, Set<String> held, ClusterNode node) {
        if (!source.isTable()
                || held.equals(request.partitions())
                || node.replica() > 1
                || !request.options().replaces()) {
            return Optional.empty();
        }
        TableName target = request.renaming().apply(source).table();
        List<String> staying = FoundTable.at(target, node.session()).stream()
                .flatMap(live -> live.holders(node.session()).stream())
                .flatMap(holder -> Partition.allOf(holder.name(), node.session()).orElse(List.of()).stream())
                .filter(live ->
                        live.rows() > 0 && Stream.of(live.id(), live.label()).noneMatch(held::contains))
                .filter(live -> Stream.of(live.id(), live.label()).anyMatch(request.partitions()::contains))
                .map(Partition::id)
                .toList();
        return Optional.of(
                        "Shard " + node.shard() + " has rows in partition " + Amounts.some(staying) + " of " + target
                                + ", and had none there in the backup. Steward would leave them in the table. If they should go, detach that partition on the shard first.")
                .filter(any -> !staying.isEmpty());
    }

    /** The chosen tables, and those that the restore may bring along. */
    private List<ObjectId> tablesFor(Set<ObjectId> objects, Backup backup) {
        backup.fetch(objects, session.job());
        Set<ObjectId> needed = request.options().allows(Permission.DEPENDENCIES)
                ? new DependencyGraph(backup).lackingToWork(objects, UnaryOperator.identity())
                : Set.of();
        return Stream.concat(objects.stream(), needed.stream())
                .filter(id -> id.isTable() && !request.excluded().contains(id))
                .sorted()
                .toList();
    }

    /** Whether the table is one that every shard has a full replica of. */
    private boolean isOnAllShards(TableName table) {
        return whole.dataOf(table).shards() == 1
                && (whole.cluster().isPresent() ? whole.ofShard(whole.shards().get(0)) : whole)
                        .keeperPathOf(table)
                        .isPresent()
                && (whole.shards().size() > 1 || !resharding.isDistributed(table));
    }

    /** A Distributed table that names the cluster of the backup, or one that is not here, would not find the restored rows. */
    private Definition withThisCluster(Definition definition) {
        if (definition.kind() != ObjectKind.TABLE || !definition.engine().equals("Distributed")) {
            return definition;
        }
        TableEngine engine = TableEngine.of(definition);
        String named = session.topology().expand(ShardingKey.clusterOf(engine));
        if (named.equals(cluster.name())
                || (whole.cluster().filter(saved -> saved.name().equals(named)).isEmpty()
                        && session.topology().clusters().stream()
                                .anyMatch(other -> other.name().equals(named)))) {
            return definition;
        }
        Note note =
                Note.info("Distributed tables that named the cluster " + named + " now name " + cluster.name() + ".");
        if (!notes.contains(note)) {
            notes.add(note);
        }
        var arguments = new ArrayList<>(engine.arguments());
        arguments.set(0, Quote.string(cluster.name()));
        return engine.replacedIn(definition, engine.name(), arguments);
    }
}
