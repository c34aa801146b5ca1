package dev.steward.restore.plan;

import dev.steward.clickhouse.Reach;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.Topology;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.ServerRestoredRows;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.table.Replicas;
import dev.steward.table.Replication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps a statement that runs on several nodes from meeting rows that reach only one. The notes must pass {@link Losses#require}. */
record ShardChecks(PlanContext context) {
    List<Note> of(RestoreItem object) {
        Reach reach = object.target().isTable() ? context.reachOf(object) : Reach.THIS_NODE;
        if (reach.isOneNode() || staysInItsShard(object)) {
            return List.of();
        }
        IncomingRows rows = object.rows();
        boolean filledEverywhere = rows instanceof ServerRestoredRows
                && !context.clusterFor(object).isNone();
        if (rows != null && !filledEverywhere && Replicas.haveOtherRows(reach, rows.storage())) {
            requireIntended(object, rows, reach);
        }
        var notes = new ArrayList<Note>();
        if (rows == null && object.live() != null && losesRowsElsewhere(object, reach)) {
            notes.add(Losses.note(object.target() + " would be replaced on every node of " + reach.words()
                    + ". The rows that the other nodes have would be set aside, and Steward has not counted them."));
        }
        if (reach.sharded() && !context.clusterFor(object).isNone() && !object.isFilledInPlace() && !filledEverywhere) {
            Replication.pathOf(object.definition())
                    .filter(path -> !differsByShard(path, reach))
                    .ifPresent(path -> notes.add(Losses.note(
                            "The Keeper path " + path + " of " + object.target()
                                    + " would be the same on several shards of " + reach.words()
                                    + ". They would become replicas of each other, and each would have the rows of all.",
                            Remedy.of("Restore each shard with the path that it had.", Action.WHOLE_CLUSTER))));
        }
        return notes;
    }

    /** A Replicated database passes on none of the statements that change the partitions of a replicated table. */
    private boolean staysInItsShard(RestoreItem object) {
        return context.clusterFor(object).isNone()
                && (object.isFilledInPlace() || object.isEmptiedInPlace())
                && Replication.pathOf(
                                object.liveObject().holder(context.session()).definition())
                        .isPresent();
    }

    private void requireIntended(RestoreItem object, IncomingRows rows, Reach reach) {
        boolean byDatabase = context.clusterFor(object).isNone();
        boolean replaces = object.live() != null && !object.isAppended();
        boolean chosen = (context.options().allows(Permission.MERGED_SHARDS)
                        || context.options().allows(Permission.CHOSEN_SHARD))
                && (reach.replicas() == 1 || TableEngine.of(rows.storage()).family() != TableEngine.Family.PLAIN);
        if (!replaces && (chosen || (byDatabase && object.isAppended()))) {
            return;
        }
        String other = object.isNew() ? "the table would be created on" : "the restore is meant for";
        String problem = "The backup's rows of " + object.target() + " would reach only this server, but "
                + (replaces ? "the table would be replaced on" : other) + " every node of " + reach.words() + ".";
        if (!byDatabase) {
            String advice =
                    "Restore the whole cluster, so that each shard gets its own rows. Or restore only the definition.";
            throw new Refusal(problem, Remedy.of(advice, Action.WHOLE_CLUSTER, Action.SCHEMA_ONLY));
        }
        String inTwoSteps = "Restore the definition first. Then append the rows to the whole cluster.";
        throw new Refusal(problem, replaces ? Replicas.APPEND_OR_ELSEWHERE : Remedy.of(inTwoSteps, Action.SCHEMA_ONLY));
    }

    private boolean losesRowsElsewhere(RestoreItem object, Reach reach) {
        return object.liveObject().holders(context.session()).stream()
                        .anyMatch(holder -> Replicas.haveOtherRows(reach, holder.definition()))
                && !(ViewReplacer.isFor(object)
                        && context.options().keepsLiveRows()
                        && ViewReplacer.canBeAltered(object));
    }

    /** Where the other shards' macros cannot be read, only the usual macro is trusted. */
    private boolean differsByShard(String path, Reach reach) {
        Session session = context.session().preferring(Map.of("skip_unavailable_shards", "0"));
        Sql query = Sql.of(
                "SELECT _shard_num AS shard, macro, substitution FROM cluster(?, system.macros)", reach.cluster());
        var macros = new HashMap<Long, Map<String, String>>();
        Function<Row, Boolean> noting = row -> macros.computeIfAbsent(row.number("shard"), first -> new HashMap<>())
                        .put(row.string("macro"), row.string("substitution"))
                == null;
        if (ServerFailure.rejectionOf(() -> session.list(query, noting)).isPresent()) {
            return path.contains("{shard}");
        }
        int shards = session.topology().require(reach.cluster()).shards().size();
        return macros.values().stream()
                        .map(own -> Topology.expand(path, own))
                        .distinct()
                        .count()
                == shards;
    }
}
