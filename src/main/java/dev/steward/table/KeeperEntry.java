package dev.steward.table;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;

/**
 * What Keeper has at the path where a replicated table would be created.
 *
 * @param replica the name that this node would have there
 * @param registered the replicas that are there, whether or not they are active
 */
public record KeeperEntry(String path, String replica, List<String> registered) {
    /** Empty for a table that is not replicated, and where Keeper or the macros cannot be read. */
    public static Optional<KeeperEntry> of(Definition table, Session session) {
        return Replication.pathOf(table)
                .map(path -> session.topology().expand(path).replaceFirst("/+$", ""))
                // Any other path is in an auxiliary Keeper.
                .filter(path -> path.startsWith("/") && !path.contains("{"))
                .flatMap(path -> replicasAt(path, session)
                        .map(names ->
                                new KeeperEntry(path, session.topology().expand(Replication.replicaOf(table)), names)));
    }

    /** Whether a new table would have no peers. */
    public static boolean isKnownToBeFree(Definition table, Session session) {
        return of(table, session).filter(entry -> entry.registered.isEmpty()).isPresent();
    }

    public boolean hasThisReplica() {
        return registered.contains(replica);
    }

    private static Optional<List<String>> replicasAt(String path, Session session) {
        Sql query = Sql.of("SELECT name FROM system.zookeeper WHERE path = ?", path + "/replicas");
        return ServerFailure.unlessRejected(() -> session.strings(query));
    }
}
