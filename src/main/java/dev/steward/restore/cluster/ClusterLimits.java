package dev.steward.restore.cluster;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedCluster;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.compare.OtherShard;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.Replication;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a restore of a whole cluster refuses before it looks at any one node. */
record ClusterLimits(RestoreRequest request, Cluster cluster, Session session) {
    /** Returns the risks that the user has accepted. */
    List<Note> require(boolean shardForShard) {
        Backup backup = request.backup();
        var notes = new ArrayList<Note>();
        List<Integer> missing = backup.cluster().map(SavedCluster::missing).orElse(List.of());
        if (!missing.isEmpty() || (shardForShard && !backup.info().isComplete())) {
            String fault = missing.isEmpty() ? " is not complete." : " lacks shard " + Amounts.some(missing) + ".";
            notes.add(request.options().requireIncompleteAccepted("Backup " + backup.name() + fault));
        }
        if (backup.shards().isEmpty()
                && cluster.isSharded()
                && !request.options().schemaOnly()
                && !backup.info().traits().schemaOnly()) {
            notes.addAll(ofOneServer(backup));
        }
        if (backup.shards().size() <= 1 && !request.options().schemaOnly()) {
            notes.addAll(Losses.notes(whyOfAnotherShard(backup)));
        }
        requireNoReplicatedDatabase();
        if (request.options().allows(Permission.ACCOUNTS)
                && ServerFailure.unlessDenied(() -> session.exists(
                                Sql.of("SELECT 1 FROM system.user_directories WHERE type = 'replicated'")))
                        .orElse(false)) {
            throw new Refusal(
                    "The nodes share their accounts through Keeper, so those must be restored only once.",
                    Remedy.of(
                            "Restore the accounts through one node first, and then the tables on the cluster.",
                            Action.ACCOUNTS_ONLY));
        }
        return Losses.require(notes, request.options().acceptsLoss());
    }

    /** One shard's rows, spread over all shards, would take the place of the other shards' rows. */
    private List<Note> ofOneServer(Backup backup) {
        if (backup.position().isKnown()) {
            throw new Refusal(
                    "Backup " + backup.name() + " is of one shard, so its rows are only a part of each table.",
                    Remedy.of(
                            "Restore it on that shard alone, or use a backup of the whole cluster.",
                            Action.SCHEMA_ONLY));
        }
        String problem = "Backup " + backup.name()
                + " does not record whether its server was one shard of several. If it was, its rows are only a part of each table, and would be spread over all shards.";
        return backup.coverage().scope() == null ? List.of(Losses.note(problem)) : List.of();
    }

    /** The rows of one shard may have been saved, or be restored, through a cluster of that shard's replicas. */
    private Optional<String> whyOfAnotherShard(Backup backup) {
        ShardPosition saved = OtherShard.ofOneShard(backup).position();
        if (cluster.isSharded()) {
            return Optional.of("Backup " + backup.name() + " is of only one shard of " + cluster.name()
                            + ". Its rows would be spread over all shards, and replace the rows of the others.")
                    .filter(any ->
                            request.options().replaces() && saved.clusters().containsKey(cluster.name()));
        }
        return saved.separatedFrom(session.topology().position())
                .filter(any -> !OtherShard.isOfOwnReplicas(backup, session)
                        && request.objects().stream()
                                .anyMatch(id -> id.isTable()
                                        && request.renaming().apply(id).equals(id)
                                        && !(backup.dataOf(id.table()) instanceof TableData.NoRows)))
                .map(other -> "Backup " + backup.name() + " is of shard "
                        + saved.clusters().get(other) + " of cluster " + other + ", and the nodes of " + cluster.name()
                        + " are another shard. Its rows belong to the other shard.");
    }

    /** Such a database sends each statement to all its nodes, so the same statement from each node would collide. */
    private void requireNoReplicatedDatabase() {
        Backup backup = request.backup();
        Map<ObjectId, Definition> live = new LiveSchema(session)
                .definitions(request.objects().stream()
                        .filter(ObjectId::isTable)
                        .map(request.renaming()::apply)
                        .flatMap(id -> Stream.of(id, ObjectId.ofDatabase(id.database())))
                        .collect(toSet()));
        List<ObjectId> managed = request.objects().stream()
                .filter(ObjectId::isTable)
                .filter(source -> {
                    ObjectId target = request.renaming().apply(source);
                    Definition database = live.get(ObjectId.ofDatabase(target.database()));
                    if (database == null) {
                        Definition saved = backup.definitionOf(ObjectId.ofDatabase(source.database()));
                        database = Replication.fit(saved, request.engines(), null, false);
                    }
                    return database.engine().equals("Replicated") && !live.containsKey(target);
                })
                .map(request.renaming()::apply)
                .sorted()
                .toList();
        requireNone(managed);
    }

    /** Only the finished plans show whether a table that is there would get another definition. */
    void requireNoDefinitionsInReplicatedDatabases(Collection<Plan> plans) {
        Set<String> replicated = new LiveSchema(session)
                .databases().stream()
                        .filter(database -> database.engine().equals("Replicated"))
                        .map(LiveDatabase::name)
                        .collect(toSet());
        requireNone(plans.stream()
                .flatMap(plan -> plan.steps().stream())
                .flatMap(step -> changedBy(step.facts()).stream())
                .filter(table -> replicated.contains(table.database()))
                .map(ObjectId::of)
                .distinct()
                .sorted()
                .toList());
    }

    private static Optional<TableName> changedBy(StepFacts step) {
        if (step instanceof ObjectFacts.CreateObject creation) {
            return creation.subject().filter(ObjectId::isTable).map(ObjectId::table);
        }
        if (step instanceof ObjectFacts.ModifyView view) {
            return Optional.of(view.name());
        }
        return step.swapNames()
                .filter(any -> step instanceof RowFacts.Swap || step instanceof ObjectFacts.SetAside)
                .map(SwapNames::name);
    }

    private static void requireNone(List<ObjectId> managed) {
        if (!managed.isEmpty()) {
            throw new Refusal(
                    "These are in a Replicated database, which sends each statement to all its nodes by itself: "
                            + Amounts.some(managed)
                            + ". On a whole cluster, Steward can change only their rows, and not their definitions.",
                    Remedy.of(
                            "Restore only the definitions through one node, without the cluster. Then append the rows on the cluster.",
                            Action.APPEND));
        }
    }
}
