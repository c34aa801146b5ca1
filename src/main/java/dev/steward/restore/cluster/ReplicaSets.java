package dev.steward.restore.cluster;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Plan;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.PublishTable;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.Replication;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which node loads the rows of each replicated table. The other replicas get them from ClickHouse, and would double them
 * if they loaded them too. It is asked about the nodes in order.
 */
final class ReplicaSets {
    /** The first node of a replica set, and its table. The live definition is null if the restore creates it. */
    private record Leader(
            ClusterNode node,
            Backup backup,
            String path,
            @Nullable Definition live) {}

    /** A table that a node leaves to another. Whether it has the table already decides if it must create it. */
    record Followed(
            ObjectId source,
            ObjectId target,
            ClusterNode leader,
            @Nullable Definition leadersTable,
            boolean isLive) {}

    private final RestoreRequest request;
    private final Map<ObjectId, List<Leader>> leaders = new HashMap<>();

    ReplicaSets(RestoreRequest request) {
        this.request = request;
    }

    /**
     * The tables among these that the node leaves to an earlier node.
     *
     * @param mayShare whether two shards, with these backups, are meant to have the same rows of a table
     */
    List<Followed> followedBy(
            ClusterNode node, Backup backup, Collection<ObjectId> tables, BiPredicate<TableName, Backup> mayShare) {
        Map<ObjectId, Definition> live = new LiveSchema(node.session())
                .definitions(tables.stream().map(request.renaming()::apply).toList());
        var followed = new ArrayList<Followed>();
        for (ObjectId source : tables) {
            ObjectId target = request.renaming().apply(source);
            Definition own = live.get(target);
            Definition table =
                    own != null ? own : Replication.fit(backup.definitionOf(source), request.engines(), null, false);
            Optional<String> path = Replication.pathOf(table).map(node.session().topology()::expand);
            List<Leader> earlier = leaders.computeIfAbsent(source, first -> new ArrayList<>());
            Leader leader = earlier.stream()
                    .filter(other -> other.node.shard() == node.shard())
                    .findFirst()
                    .or(() -> earlier.stream()
                            .filter(other -> path.equals(Optional.of(other.path)))
                            .findFirst())
                    .orElse(null);
            if (leader == null) {
                if (path.isPresent() && node.replica() > 1) {
                    throw apart(target, "the first replica of its shard");
                }
                path.ifPresent(known -> earlier.add(new Leader(node, backup, known, own)));
                continue;
            }
            if (leader.node.shard() != node.shard() && !mayShare.test(source.table(), leader.backup)) {
                throw new Refusal(
                        target + " would have the same Keeper path, " + leader.path + ", here and on "
                                + leader.node.name() + ". The two shards would become replicas of each other.",
                        Remedy.of(
                                "Give each shard its own value for the macros in that path, or create the table with a path for each shard and append the rows.",
                                Action.EXCLUDE));
            }
            if (own != null && (leader.live == null || !path.equals(Optional.of(leader.path)))) {
                throw apart(target, leader.node.name());
            }
            followed.add(new Followed(source, target, leader.node, leader.live, own != null));
        }
        return followed;
    }

    /** The statement with which a follower joins its leader. Empty if the leader's plan leaves the table out. */
    static Optional<Definition> definitionFor(Followed table, Plan leaders) {
        Optional<Definition> definition = Optional.ofNullable(table.leadersTable)
                .or(() -> createdBy(leaders, table.target.table(), table.leader));
        definition.map(TableEngine::of).ifPresent(engine -> {
            boolean ownName = engine.keeperArguments().isEmpty()
                    || engine.keeperArguments().get(1).contains("{");
            if (!ownName
                    || (definition.orElseThrow().kind() != ObjectKind.TABLE && Replication.isFoundByUuid(engine))) {
                throw new Refusal(
                        "Steward cannot create " + table.target + " as a replica of the one on " + table.leader.name()
                                + ". "
                                + (ownName
                                        ? "The Keeper path of its inner table is made of a UUID that each node chooses."
                                        : "Its statement names one replica, and has no macro in that place."),
                        Remedy.of(
                                "Create it on every replica yourself and append the rows, or leave it out.",
                                Action.EXCLUDE));
            }
        });
        return definition;
    }

    private static Optional<Definition> createdBy(Plan plan, TableName table, ClusterNode node) {
        TableName built = plan.stepsOf(PublishTable.class)
                .filter(publish -> publish.names().name().equals(table))
                .map(publish -> publish.names().aside())
                .findFirst()
                .orElse(table);
        return plan.stepsOf(CreateObject.class)
                .filter(creation -> creation.id().equals(ObjectId.of(built)))
                .map(creation -> creation.definition().withUuid(creation.uuid()))
                .findFirst()
                // An earlier attempt has staged it.
                .or(() -> FoundTable.at(built, node.session()).map(FoundTable::definition));
    }

    private static Refusal apart(ObjectId table, String other) {
        return new Refusal(
                table + " is here, but " + other
                        + " has no replica of it. The replicas of a shard would end up with different rows.",
                Remedy.of(
                        "Connect to the replica that lacks it, and restore it there first. Or leave it out.",
                        Action.EXCLUDE));
    }
}
