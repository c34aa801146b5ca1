package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.ReplicaStatus;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds what a shard's backup lacks because only another of its replicas has it. ClickHouse keeps rows equal only between tables
 * that have the same Keeper path, and leaves the definitions to the DBA.
 */
final class OtherReplicas {

    private final Backup saved;
    private final BackupRequest request;
    private final Cluster.Shard shard;
    private final List<ClusterNode> answering;
    private final Optional<Session> source;
    private final Map<ClusterNode, List<LiveObject>> others = new LinkedHashMap<>();

    /** Takes the shard's part of the backup. */
    OtherReplicas(Backup saved, BackupRequest request, ClusterNodes nodes, Cluster.Shard shard) {
        this.saved = saved;
        this.request = request;
        this.shard = shard;
        String readOn = requireNonNull(saved.coverage().scope()).serverId();
        answering = replicasOf(shard, nodes);
        source = answering.stream()
                .map(ClusterNode::session)
                .filter(session -> session.serverId().equals(readOn))
                .findFirst();
        answering.stream()
                .filter(node -> !node.session().serverId().equals(readOn))
                .forEach(node -> others.put(node, chosenOn(node.session(), request.selection())));
    }

    /** A replica that has been set up anew lags in no table, because it has none. */
    static Predicate<ClusterNode> hasAllReplicatedTables(Selection chosen, ClusterNodes nodes, Cluster.Shard shard) {
        List<TableName> replicated = replicasOf(shard, nodes).stream()
                .flatMap(other -> enginesOn(other).entrySet().stream())
                .filter(table -> table.getValue().startsWith("Replicated") && chosen.covers(table.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        return node -> enginesOn(node).keySet().containsAll(replicated);
    }

    /** Sentences on the objects that are not the same on all replicas. Keeper paths and UUIDs do not count. */
    List<String> differences() {
        List<TableName> held = saved.objects().stream()
                .filter(ObjectId::isTable)
                .map(ObjectId::table)
                .filter(table -> !InnerTables.isInner(table.table()))
                .toList();
        // The backup's own definitions may have their secrets masked.
        Map<TableName, Definition> own = source.stream()
                .flatMap(session -> chosenOn(session, request.selection()).stream())
                .collect(toMap(LiveObject::name, object -> Replication.comparable(object.definition())));
        var sentences = new ArrayList<String>();
        others.forEach((other, objects) -> {
            List<TableName> there = objects.stream().map(LiveObject::name).toList();
            List<TableName> unlike = objects.stream()
                    .filter(object -> own.containsKey(object.name())
                            && !own.get(object.name()).isEquivalentTo(Replication.comparable(object.definition())))
                    .map(LiveObject::name)
                    .toList();
            tell(sentences, "The backup lacks these objects, which are only on " + other.name(), without(there, held));
            tell(sentences, "These objects are missing on " + other.name(), without(held, there));
            tell(sentences, "These objects have another definition on " + other.name() + " than in the backup", unlike);
        });
        source.filter(any -> request.selection().globals())
                .map(ReplicaGlobals::on)
                .ifPresent(globals -> others.keySet()
                        .forEach(other -> sentences.addAll(
                                globals.differencesTo(ReplicaGlobals.on(other.session()), other.name()))));
        return sentences;
    }

    /** A sentence for each replica that may have rows which the backup lacks. */
    List<String> unsaved() {
        Selection rows = request.rows();
        if (rows == null || shard.replicas().size() == 1) {
            return List.of();
        }
        var sentences = new ArrayList<String>();
        others.forEach((other, objects) -> {
            List<TableName> unlike = objects.stream()
                    .filter(table -> rows.covers(table.name()) && hasOtherRows(table, other.session()))
                    .map(LiveObject::name)
                    .toList();
            String fault = "These tables have other rows on " + other.name()
                    + " than on the replica that was saved, and are not replicated between the two";
            tell(sentences, fault, unlike);
        });
        if (answering.size() < shard.replicas().size()) {
            String fault = "These tables are not replicated, and may have other rows on a replica of shard "
                    + shard.number() + " that cannot be reached";
            tell(sentences, fault, unreplicatedInBackup());
        }
        String advice = " To save those rows, connect to that replica and back it up by itself.";
        return sentences.stream().map(sentence -> sentence + advice).toList();
    }

    /** None for a shard of one node, which has no other replicas to look at. */
    private static List<ClusterNode> replicasOf(Cluster.Shard shard, ClusterNodes nodes) {
        return shard.replicas().size() == 1 ? List.of() : nodes.answeringOf(shard);
    }

    /** Adds a sentence that names the tables, unless there are none. */
    private static void tell(List<String> sentences, String fault, List<TableName> tables) {
        if (!tables.isEmpty()) {
            sentences.add(fault + ": " + Amounts.some(tables) + ".");
        }
    }

    private static List<TableName> without(List<TableName> tables, List<TableName> others) {
        Set<TableName> left = new LinkedHashSet<>(tables);
        others.forEach(left::remove);
        return List.copyOf(left);
    }

    private static Map<TableName, String> enginesOn(ClusterNode node) {
        var schema = new LiveSchema(node.session());
        return schema.engines(schema.databases());
    }

    /** A view's inner table goes by the name of its view. */
    private static List<LiveObject> chosenOn(Session replica, Selection selection) {
        var schema = new LiveSchema(replica);
        List<String> chosen = selection.databasesTouched();
        return schema.databases().stream()
                .filter(database -> !database.isProxy() && (chosen.isEmpty() || chosen.contains(database.name())))
                .flatMap(database -> schema.objects(database.name()).stream())
                .filter(table -> !InnerTables.isInner(table.name().table())
                        && !AsideNames.matches(table.name().table())
                        && selection.covers(table.name()))
                .toList();
    }

    private List<TableName> unreplicatedInBackup() {
        return saved.rows().tables().values().stream()
                .filter(SavedRows::areSaved)
                .map(SavedRows::table)
                .filter(table -> isUnreplicated(saved.definitionOf(
                        saved.holderOf(saved.table(table).orElseThrow()).name())))
                .toList();
    }

    private boolean hasOtherRows(LiveObject table, Session other) {
        List<FoundTable> holders = new FoundTable(table.name(), table.definition(), true)
                .holders(other).stream()
                        .filter(holder -> isUnreplicated(holder.definition())
                                || !isReplicatedToSource(table.name(), holder, other))
                        .toList();
        if (holders.isEmpty()) {
            return false;
        }
        Session saving = source.orElse(other);
        List<FoundTable> own = source.flatMap(session -> FoundTable.at(table.name(), session))
                .map(found -> found.holders(saving))
                .orElse(List.of());
        return new ReplicaRows(holders, other).differFrom(new ReplicaRows(own, saving));
    }

    /** Without the Keeper paths, it is enough that both replicas have the table. */
    private boolean isReplicatedToSource(TableName table, FoundTable holder, Session other) {
        if (source.isEmpty()) {
            return saved.table(table).isPresent();
        }
        Session session = source.orElseThrow();
        Optional<String> path = pathOf(holder, other);
        return FoundTable.at(table, session).stream()
                .flatMap(own -> own.holders(session).stream())
                .anyMatch(own -> own.attached() && pathOf(own, session).equals(path));
    }

    private static Optional<String> pathOf(FoundTable table, Session session) {
        return ServerFailure.unlessDenied(() -> ReplicaStatus.of(table.name(), session))
                .flatMap(status -> status.map(ReplicaStatus::path));
    }

    private static boolean isUnreplicated(Definition table) {
        return Rows.areIn(table) && TableEngine.of(table).family() == TableEngine.Family.PLAIN;
    }
}
