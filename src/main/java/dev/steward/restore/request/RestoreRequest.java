package dev.steward.restore.request;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.profile.Secret;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to restore, and how.
 *
 * @param objects by their names in the backup; a database stands for itself alone
 * @param engines null to keep them as they are
 * @param secrets for each object, what stands in the place of each [HIDDEN], in order
 * @param partitions of the one table, by ID or value; none for all
 * @param excluded they stay out, even if they are among the objects or are needed
 * @param wholeCluster the cluster whose nodes are restored one by one; null for the connected server
 * @param definer the user for views whose own definer the server lacks; empty for none
 */
public record RestoreRequest(
        Backup backup,
        Set<ObjectId> objects,
        Renaming renaming,
        RestoreOptions options,
        TableEngine.@Nullable Family engines,
        OnCluster cluster,
        Map<ObjectId, List<Secret>> secrets,
        Set<String> partitions,
        Set<ObjectId> excluded,
        String definer,
        @Nullable ClusterChoice wholeCluster) {
    public RestoreRequest {
        objects = objects.stream().filter(id -> !excluded.contains(id)).collect(toSet());

        if (wholeCluster != null && !cluster.isNone()) {
            throw new BadInput(
                    "A restore reaches each node of a cluster either by itself or through ON CLUSTER, not both.",
                    Remedy.of("Choose one of the two.", Action.WHOLE_CLUSTER, Action.ON_CLUSTER));
        }
        if (objects.isEmpty()) {
            throw new BadInput("Nothing is chosen.", "Choose at least one object.");
        }

        if (options.schemaOnly() && (options.appends() || !partitions.isEmpty())) {
            throw new BadInput(
                    "Appending and partitions are about rows, and only definitions are chosen.",
                    "Do not limit the restore to definitions.");
        }
        if (!partitions.isEmpty() && objects.stream().filter(ObjectId::isTable).count() != 1) {
            throw new BadInput("Partitions are chosen for exactly one table.", "Choose one table.");
        }
    }

    /** Through the connected server. */
    public RestoreRequest(
            Backup backup,
            Set<ObjectId> objects,
            Renaming renaming,
            RestoreOptions options,
            TableEngine.@Nullable Family engines,
            OnCluster cluster,
            Map<ObjectId, List<Secret>> secrets,
            Set<String> partitions,
            Set<ObjectId> excluded,
            String definer) {
        this(backup, objects, renaming, options, engines, cluster, secrets, partitions, excluded, definer, null);
    }

    /** With all partitions. */
    public RestoreRequest(
            Backup backup,
            Set<ObjectId> objects,
            Renaming renaming,
            RestoreOptions options,
            TableEngine.@Nullable Family engines,
            OnCluster cluster,
            Map<ObjectId, List<Secret>> secrets) {
        this(backup, objects, renaming, options, engines, cluster, secrets, Set.of(), Set.of(), "");
    }

    public RestoreRequest(Backup backup, Set<ObjectId> objects, Action... options) {
        this(backup, objects, Renaming.NONE, RestoreOptions.of(options), null, OnCluster.NONE, Map.of());
    }

    /** If nothing is named, all objects are selected. A name that the backup does not hold is an error. */
    public static Set<ObjectId> select(Backup backup, List<String> databases, List<TableName> tables) {
        List<ObjectId> named = Stream.concat(
                        databases.stream().map(ObjectId::ofDatabase),
                        tables.stream().map(ObjectId::of))
                .toList();
        named.forEach(id -> requireHeld(backup, id));
        return backup.objects().stream()
                .filter(id ->
                        named.isEmpty() || named.contains(id) || (id.isTable() && databases.contains(id.database())))
                .collect(toSet());
    }

    public static void requireHeld(Backup backup, ObjectId id) {
        if (id.isTable() && InnerTables.isInner(id.name())) {
            throw new BadInput(
                    id + " is the inner table of a materialized view.", "Restore the view; it brings its table along.");
        }
        if (!backup.holds(id)) {
            throw new Failure(
                    "Backup " + backup.name() + " does not hold " + id + ".",
                    "Check the name, which is case-sensitive, or choose another backup.");
        }
    }

    /** The same request with a choice that a refusal has offered. Empty if that choice is not an option of a restore, or needs a value. */
    public Optional<RestoreRequest> with(Action action) {
        return options.with(action)
                .map(chosen -> new RestoreRequest(
                        backup,
                        objects,
                        renaming,
                        chosen,
                        engines,
                        cluster,
                        secrets,
                        partitions,
                        excluded,
                        definer,
                        wholeCluster));
    }

    /** The share of one node in the restore of a whole cluster, which has decided already which shard's rows the node gets. */
    public RestoreRequest onOneNode(Backup part, Set<ObjectId> held, Set<String> heldPartitions, Set<ObjectId> left) {
        RestoreOptions own = options.allowing(Permission.MERGED_SHARDS).allowing(Permission.CHOSEN_SHARD);
        return new RestoreRequest(
                part, held, renaming, own, engines, OnCluster.NONE, secrets, heldPartitions, left, definer);
    }

    /** Whether the backup did not finish, or lacks a shard, or rows of the chosen tables. */
    public boolean hasIncompleteBackup() {
        return !backup.info().isComplete()
                || backup.cluster().filter(saved -> !saved.missing().isEmpty()).isPresent()
                || objects.stream()
                        .filter(ObjectId::isTable)
                        .anyMatch(id -> lackOf(id.table()).isPresent());
    }

    /** A sentence on the rows or updates of the table that the backup lacks. */
    public Optional<String> lackOf(TableName table) {
        TableData data = backup.dataOf(table);
        return data instanceof TableData.NoRows none && none.unsaved()
                ? Optional.of("Backup " + backup.name() + " holds no rows of " + table + ". " + none.reason())
                : data instanceof TableData.DataParts parts ? parts.lackedUpdatesOf(table) : Optional.empty();
    }
}
