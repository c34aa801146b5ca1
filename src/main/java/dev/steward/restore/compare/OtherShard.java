package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupScope;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.clickhouse.Topology;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.TableName;
import dev.steward.table.Replication;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the backup of one shard from being used on another by mistake. Shards have tables of the same name, definition and UUID. */
public final class OtherShard {
    private OtherShard() {}

    /** A definition alone is the same on all shards, unless it would displace rows or join the other shard's replicas. */
    public static void requireIntended(List<RestoreItem> objects, RestoreRequest request, Session session) {
        objects.stream()
                .filter(object ->
                        object.differs() && !object.isCopy() && object.target().isTable())
                .filter(object -> object.rows() != null
                        || (object.live() != null
                                ? Rows.areIn(object.live())
                                : Replication.fixedPathOf(object.definition()).isPresent()))
                .forEach(object -> requireIntended(
                        request.backup(), object.source().table(), object.live(), request.options(), session));
    }

    public static void requireIntended(
            Backup backup, TableName table, @Nullable Definition live, RestoreOptions options, Session session) {
        BackupScope scope = ofOneShard(backup).coverage().scope();
        if (scope == null
                || scope.position().equals(ShardPosition.UNKNOWN)
                || scope.serverId().equals(session.serverId())
                || backup.info().isShard()
                || isOfOwnReplicas(backup, session)
                || options.allows(Permission.CHOSEN_SHARD)) {
            return;
        }
        ShardPosition saved = scope.position();
        ShardPosition here = session.topology().position();
        Optional<String> cluster = saved.separatedFrom(here);
        if (cluster.isPresent()) {
            String name = cluster.orElseThrow();
            int number = requireNonNull(saved.clusters().get(name));
            String own = String.valueOf(here.clusters().get(name));
            throw refusal(backup, table, number + " of cluster " + name, own, number);
        }
        // Without a cluster in common, only a UUID that ON CLUSTER gave to both shows that the two servers belong
        // together.
        if (!saved.isSameShardAs(here)
                && saved.hasOtherMacroThan(here)
                && live != null
                && live.uuid() != null
                && live.uuid().equals(backup.table(table).map(TableEntry::uuid).orElse(null))) {
            throw refusal(
                    backup, table, saved.macro(), here.macro(), saved.numbers().get(0));
        }
    }

    /** A cluster of one shard may be just the replicas of one shard of a larger cluster. Any other backup is returned as it is. */
    public static Backup ofOneShard(Backup backup) {
        return backup.cluster().filter(cluster -> cluster.weights().size() == 1).isPresent()
                ? backup.ofShard(1)
                : backup;
    }

    /** The replicas of such a cluster may count as shards in another one, and each shard may give its replicas the same name. */
    public static boolean isOfOwnReplicas(Backup backup, Session session) {
        Topology here = session.topology();
        return backup.cluster().flatMap(saved -> here.own(saved.name())).isPresent()
                && !ofOneShard(backup).position().hasOtherMacroThan(here.position());
    }

    private static Refusal refusal(Backup backup, TableName table, String saved, String here, int number) {
        return new Refusal(
                "Backup " + backup.name() + " is of shard " + saved + ", and this server is shard " + here
                        + ". Its rows of " + table + " belong to the other shard.",
                Remedy.of(
                        "Use a backup of this shard, or connect to the other shard. If you do want its rows here, name it.",
                        Action.OTHER_SHARD,
                        String.valueOf(backup.cluster().isPresent() ? 1 : number)));
    }
}
