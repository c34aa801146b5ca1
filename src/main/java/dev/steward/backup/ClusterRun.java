package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupScope;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Omission;
import dev.steward.archive.Repository;
import dev.steward.archive.SavedCluster;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.OutOfMemory;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.storage.Digests;
import dev.steward.storage.StorageUnreachable;
import dev.steward.table.ReplicaStatus;
import dev.steward.text.Amounts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One run of a cluster's backup: a backup of one replica in each shard, and then the definitions of them all. */
final class ClusterRun {
    private final ClusterNodes nodes;
    private final Cluster cluster;
    private final BackupRequest request;
    private final StateTables stateTables;
    private final SliceSizes sizes;
    private final Clock clock;
    private final Session session;
    private final SortedMap<Integer, Backup> saved = new TreeMap<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<String> unsaved = new ArrayList<>();
    private final List<String> betweenReplicas = new ArrayList<>();
    private final List<Note> warnings = new ArrayList<>();
    private boolean begunRows;

    ClusterRun(
            ClusterNodes nodes,
            BackupRequest request,
            StateTables stateTables,
            SliceSizes sizes,
            Clock clock,
            Session session) {
        this.nodes = nodes;
        this.request = request;
        this.stateTables = stateTables;
        this.sizes = sizes;
        this.clock = clock;
        this.session = session;
        cluster = nodes.cluster();
    }

    int shards() {
        return cluster.shards().size();
    }

    String inWords() {
        return "; " + Amounts.count(shards(), "shard") + " of cluster " + cluster.name();
    }

    /** Keeps the backups of two clusters, or of one cluster before and after it has changed, from pruning each other. */
    String layoutId() {
        return "+"
                + Digests.sha256Of((cluster.name() + shards() + cluster.replicas()).getBytes(UTF_8))
                        .substring(0, 12);
    }

    boolean hasSavedRows() {
        return begunRows;
    }

    /** Returns the warnings. */
    List<Note> write(NewBackup whole, BackupWriter writer, List<BackupInfo> earlier) {
        writer.start();
        if (request.rows() != null) {
            writer.pieces().begin(InterruptedBackup.recordOf(request, session.server(), clock.instant()));
        }
        cluster.shards().forEach(shard -> save(shard, whole, earlier));
        if (saved.isEmpty()) {
            String why =
                    Stream.concat(unsaved.stream(), skipped.stream()).distinct().collect(joining(" "));
            throw new Failure("No shard could be backed up. " + why, "Fix the cause, and back up again.");
        }
        var definitions = new ShardDefinitions(saved);
        definitions.addTo(writer, session.job());
        var gaps = new ArrayList<>(definitions.differences());
        gaps.addAll(betweenReplicas);
        gaps.addAll(ofAllShards(coverage -> coverage.gaps().stream()
                .filter(gap -> !gap.equals(BackupResult.NOT_HELD)
                        && !coverage.unsaved().contains(gap))
                .toList()));
        skipped.addAll(ofEachShard(Coverage::skipped));
        unsaved.addAll(ofEachShard(Coverage::unsaved));
        if (request.allows(BackupRequest.Permission.INCOMPLETE)) {
            gaps.addAll(0, unsaved);
        } else {
            unsaved.stream().filter(why -> !skipped.contains(why)).forEach(skipped::add);
        }
        writer.finish(
                clock.instant(), new Coverage(skipped, ofEachShard(Coverage::masked), gaps, scope()), session.job());
        return Stream.concat(gaps.stream().map(Note::warning), warnings.stream().distinct())
                .toList();
    }

    /** A shard that fails does not stop the others. One that an earlier attempt has finished is kept. */
    private void save(Cluster.Shard shard, NewBackup whole, List<BackupInfo> earlier) {
        Repository repository = request.repository();
        Optional<BackupInfo> begun = repository.shardOf(whole.name(), shard.number());
        if (begun.filter(BackupInfo::isComplete).isEmpty()) {
            ClusterNode node;
            try {
                Predicate<ClusterNode> isWhole =
                        OtherReplicas.hasAllReplicatedTables(request.selection(), nodes, shard);
                node = nodes.oneOf(shard, isWhole.and(this::isCurrent));
            } catch (Cancelled | Refusal stop) {
                throw stop;
            } catch (Failure unreachable) {
                unsaved.add(unreachable.problem());
                warnings.add(Note.warning("The backup has nothing of shard " + shard.number() + ".")
                        .with(unreachable.remedy()));
                return;
            }
            try {
                new ShardBackup(node, request, whole, stateTables, sizes, clock)
                        .make(begun, earlier).stream()
                                .filter(warning -> !warning.remedy().equals(Remedy.NONE))
                                .forEach(warnings::add);
            } catch (Cancelled | Bug | OutOfMemory | NeedsSecret | StorageUnreachable ofAllShards) {
                throw ofAllShards;
            } catch (Failure failure) {
                skipped.add("Shard " + shard.number() + ": " + failure.problem());
                return;
            } finally {
                begunRows = !whole.schemaOnly();
            }
        }
        Backup part = repository.open(SavedCluster.nameOf(whole.name(), shard.number()));
        saved.put(shard.number(), part);
        var others = new OtherReplicas(part, request, nodes, shard);
        unsaved.addAll(others.unsaved());
        betweenReplicas.addAll(others.differences());
    }

    private boolean isCurrent(ClusterNode node) {
        return ServerFailure.unlessDenied(() -> ReplicaStatus.behindAmong(request.selection()::covers, node.session()))
                .orElse(List.of())
                .isEmpty();
    }

    private BackupScope scope() {
        var layout = new SavedCluster(cluster.name(), cluster.weights(), List.copyOf(saved.keySet()));
        var omissions =
                new ArrayList<>(layout.missing().stream().map(Omission::ofShard).toList());
        saved.forEach((shard, backup) ->
                backup.coverage().omissions().forEach(omission -> omissions.add(omission.on(shard))));
        Selection selection = request.selection();
        return new BackupScope(
                session.server().info().user(),
                session.serverId(),
                selection.isEverything(),
                selection.databases(),
                selection.excluded(),
                saved.values().stream()
                        .flatMap(backup -> backup.coverage().detached().stream())
                        .distinct()
                        .toList(),
                unsaved,
                omissions,
                ShardPosition.UNKNOWN,
                layout);
    }

    private List<String> ofEachShard(Function<Coverage, List<String>> sentences) {
        return saved.entrySet().stream()
                .flatMap(shard -> sentences.apply(shard.getValue().coverage()).stream()
                        .map(text -> "Shard " + shard.getKey() + ": " + text))
                .toList();
    }

    /** A sentence that is true of every shard is given once. */
    private List<String> ofAllShards(Function<Coverage, List<String>> sentences) {
        var shards = new LinkedHashMap<String, List<Integer>>();
        saved.forEach((shard, backup) -> sentences
                .apply(backup.coverage())
                .forEach(text ->
                        shards.computeIfAbsent(text, first -> new ArrayList<>()).add(shard)));
        return shards.entrySet().stream()
                .map(text ->
                        (text.getValue().size() == saved.size() ? "" : "Shard " + Amounts.some(text.getValue()) + ": ")
                                + text.getKey())
                .toList();
    }
}
