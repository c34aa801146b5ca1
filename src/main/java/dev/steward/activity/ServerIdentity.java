package dev.steward.activity;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;

/**
 * Tells this server's backups from those of other servers.
 *
 * @param cloud whether its nodes share all tables, so that any of them may have made a backup
 * @param utcOffset of its time zone
 * @param replicated the UUIDs of its replicated tables
 */
public record ServerIdentity(
        String id, String host, boolean cloud, Duration utcOffset, ShardPosition position, Set<UUID> replicated) {

    public static ServerIdentity of(Session session) {
        Server server = session.server();
        long offset = session.number(
                Sql.of("SELECT toInt64(timeZoneOffset(toTimeZone(now(), serverTimeZone()))) AS seconds"));
        Sql replicated = Sql.of(
                "SELECT toString(uuid) AS id FROM system.tables WHERE engine LIKE 'Replicated%' AND notEmpty(uuid)");
        return new ServerIdentity(
                server.isCloud() ? server.settings().address() : server.id(),
                server.info().hostName(),
                server.isCloud(),
                Duration.ofSeconds(offset),
                session.topology().position(),
                Set.copyOf(session.list(replicated, row -> UUID.fromString(row.string("id")))));
    }

    /** Whether the backup says that this server made it, or another replica of the same table. */
    public boolean hasMade(SavedTable saved) {
        String maker = saved.on().serverId();
        return namesServer(saved)
                && (maker.isEmpty() ? isThisHost(saved.backup().host()) : maker.equals(id) || isOfAReplica(saved));
    }

    private boolean isOfAReplica(SavedTable saved) {
        ShardPosition there = saved.on().position();
        return saved.uuid() != null
                && replicated.contains(saved.uuid())
                && !position.hasOtherMacroThan(there)
                && (position.isSameShardAs(there)
                        || (position.separatedFrom(there).isEmpty()
                                && !there.macro().isEmpty()
                                && there.macro().equals(position.macro())));
    }

    /** Whether the backup says that another server made it. Shards can have tables of the same name and UUID. */
    public boolean isForeign(SavedTable saved) {
        return namesServer(saved) && !hasMade(saved);
    }

    private boolean namesServer(SavedTable saved) {
        return !cloud && !(saved.on().serverId() + saved.backup().host()).isEmpty();
    }

    /** ch-backup records the host with its domain. */
    public boolean isThisHost(String other) {
        return other.equals(host) || other.startsWith(host + ".") || host.startsWith(other + ".");
    }
}
