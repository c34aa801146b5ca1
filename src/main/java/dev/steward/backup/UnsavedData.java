package dev.steward.backup;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Mutation;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;

/** Sentences on what a backup cannot save even when nothing fails. */
public final class UnsavedData {
    public static final String UNLISTED_DETACHED =
            "Detached tables cannot be listed, so the backup may lack some. That takes ClickHouse 24.8 and: GRANT SELECT ON system.detached_tables";

    /** Backups hold these words, and a restore looks for them. */
    public static final String UNKNOWN_MUTATIONS =
            "This user may not see whether a mutation is pending, so rows are saved as they are stored. That takes: GRANT SELECT ON system.mutations";

    static final String UNKNOWN_LAG =
            "This user may not see whether this replica has the latest rows of its replicated tables. That takes: GRANT SELECT ON system.replicas";

    private UnsavedData() {}

    public static Optional<String> otherShards(Session session) {
        return Optional.of(List.copyOf(session.topology().position().clusters().keySet()))
                .filter(clusters -> !clusters.isEmpty())
                .map(clusters -> "This server is one shard of " + Amounts.some(clusters)
                        + ". What only the other shards have is not in the backup.");
    }

    public static boolean mayHoldRowsBack(LiveObject table) {
        return List.of("Buffer", "Distributed").contains(table.engine());
    }

    /** Warns of rows that wait in these tables. Flushing would change the server, and the next backup gets the rows anyway. */
    public static List<String> waitingRows(List<TableName> buffers, Session session) {
        String query = "SELECT 1 FROM system.tables WHERE database = ? AND name = ? AND total_bytes > 0";
        return buffers.stream()
                .filter(table -> session.exists(Sql.of(query, table.database(), table.table())))
                .map(table ->
                        "The backup does not have the rows that wait in " + table + " to be written to their table.")
                .toList();
    }

    public static Optional<String> unknownMutations(Session session) {
        return Optional.of(UNKNOWN_MUTATIONS)
                .filter(any ->
                        Mutation.unfinishedOn(new TableName("", ""), session).isEmpty());
    }
}
