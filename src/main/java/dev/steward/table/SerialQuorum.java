package dev.steward.table;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * After an insert with {@code insert_quorum_parallel = 0}, Keeper records its part as the last of the partition. The server refuses to
 * drop that part by itself, and fails every sequential read once the part's rows are gone. Only dropping or moving the whole partition clears the record.
 */
public final class SerialQuorum {
    private SerialQuorum() {}

    /** Empty unless some of these partitions can leave the table only in a way that is unsafe for the other replicas. With no partitions, it takes all. */
    public static Optional<String> whyUnsafe(FoundTable table, List<String> partitions, Session session) {
        return Optional.of(
                        table.name()
                                + " has had inserts with insert_quorum_parallel = 0, so its partitions can only be taken out as a whole. That destroys a row which another replica has just accepted, and this replica has yet to fetch.")
                .filter(why -> Replicas.hasPeers(table, session)
                        && recordedPartitions(table.name(), session).stream()
                                .anyMatch(id -> partitions.isEmpty() || partitions.contains(id)));
    }

    /** None if the user may not read Keeper, or the table is in an auxiliary one. */
    public static List<String> recordedPartitions(TableName table, Session session) {
        String query = "SELECT value FROM system.zookeeper WHERE path = ? AND name = 'last_part'";
        Supplier<List<String>> reading = () -> ReplicaStatus.of(table, session)
                .map(status -> session.strings(Sql.of(query, status.path() + "/quorum")))
                .orElse(List.of());
        return ServerFailure.unlessRejected(reading).orElse(List.of()).stream()
                .flatMap(String::lines)
                .filter(line -> line.contains("\t"))
                .map(line -> line.substring(0, line.indexOf('\t')))
                .toList();
    }

    public static boolean forbidsDrop(ServerFailure failure) {
        return failure.detail().contains("is last inserted part with quorum");
    }

    /** Whether this replica lacks the part that is recorded for the partition. It needs no grant on Keeper. */
    public static boolean lacksRecordedPart(TableName table, String partition, Session session) {
        Session sequential = session.preferring(Map.of("select_sequential_consistency", "1"));
        return ServerFailure.rejectionOf(() -> sequential.exists(Sql.of("SELECT 1 FROM ? WHERE 0", table)))
                .filter(why -> why.detail().matches("(?s)Code: 289\\b.* '?" + Pattern.quote(partition) + "_\\d+_.*"))
                .isPresent();
    }
}
