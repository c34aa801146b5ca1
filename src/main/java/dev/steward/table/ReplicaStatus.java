package dev.steward.table;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One replicated table on one node, as {@code system.replicas} shows it.
 *
 * @param delay for how long the oldest insert that it has yet to fetch has waited
 * @param total all replicas that are registered in Keeper, with those that are dead or empty
 */
public record ReplicaStatus(
        TableName table, String path, boolean readOnly, Duration delay, long queued, long total, long active) {
    /** A replica that lags by more is not waited for. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Duration POLL = Duration.ofMillis(200);

    /** Empty for a table that is not replicated. */
    public static Optional<ReplicaStatus> of(TableName table, Session session) {
        Sql condition = Sql.of("database = ? AND table = ?", table.database(), table.table());
        return read(Sql.of("total_replicas AS total, active_replicas AS active"), condition, session).stream()
                .findFirst();
    }

    /**
     * Waits until this node has the rows that other replicas had accepted when it was called. Later inserts do not keep it waiting.
     *
     * @return those of the chosen tables for which that cannot be had
     */
    public static List<ReplicaStatus> behindAmong(Predicate<TableName> chosen, Session session) {
        List<TableName> replicated =
                session.list(Sql.of("SELECT database, table FROM system.replicas"), row -> row.table("table")).stream()
                        .filter(chosen)
                        .toList();
        if (replicated.isEmpty()) {
            return List.of();
        }
        long start = System.nanoTime();
        Map<TableName, Long> unread = unreadLogs(replicated, "log_max_index", session);
        while (true) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            // Counting the replicas would ask Keeper about each table.
            List<ReplicaStatus> fetching = read(
                    Sql.of("0 AS total, 0 AS active"),
                    // The delay is in whole seconds, so it is 0 for an insert that has just been accepted.
                    Sql.of("is_readonly OR absolute_delay > ? - (inserts_in_queue > 0)", waited.toSeconds()),
                    session);
            var tables = new HashSet<TableName>();
            List<ReplicaStatus> behind = Stream.of(
                            fetching.stream(),
                            changingPartitions(waited, session).stream(),
                            unread.keySet().stream().map(table -> lagging(table, waited)))
                    .flatMap(some -> some)
                    .filter(status -> chosen.test(status.table) && tables.add(status.table))
                    .toList();
            if (behind.stream().allMatch(ReplicaStatus::isFarBehind)) {
                return behind;
            }
            session.job().describe("Waiting for this replica to fetch the latest inserts");
            session.job().sleep(POLL);
            Map<TableName, Long> pointers = unreadLogs(unread.keySet(), "log_pointer", session);
            unread.entrySet().removeIf(log -> pointers.getOrDefault(log.getKey(), Long.MAX_VALUE) > log.getValue());
        }
    }

    public boolean isFarBehind() {
        return readOnly || delay.compareTo(PATIENCE) > 0;
    }

    /** What follows "This replica of shop.orders". */
    public String fault() {
        return readOnly
                ? "is read-only, and gets no rows from the other replicas"
                : "is " + Times.span(delay) + " behind the other replicas";
    }

    /** A position in the log of each table that has entries left to read. Those count towards no delay. It asks Keeper about each table. */
    private static Map<TableName, Long> unreadLogs(Collection<TableName> tables, String position, Session session) {
        String query =
                "SELECT database, table, toInt64(?) AS position FROM system.replicas WHERE database = ? AND table IN ? AND log_max_index > 0 AND log_pointer <= log_max_index";
        var positions = new HashMap<TableName, Long>();
        tables.stream()
                .collect(groupingBy(TableName::database, mapping(TableName::table, Collectors.toList())))
                .forEach((database, names) -> positions.putAll(session.map(
                        Sql.of(query, Sql.name(position), database, names),
                        row -> row.table("table"),
                        row -> row.number("position"))));
        return positions;
    }

    /** The server counts only inserts towards a replica's delay, and no partition that has been moved in or dropped. */
    private static List<ReplicaStatus> changingPartitions(Duration waited, Session session) {
        Sql query = Sql.of("""
                SELECT database, table, toInt64(max(now() - create_time)) AS delay FROM system.replication_queue
                WHERE type IN ('REPLACE_RANGE', 'DROP_RANGE', 'DROP_PART') GROUP BY database, table HAVING delay >= ?""", waited.toSeconds());
        return ServerFailure.unlessDenied(() -> session.list(
                        query, row -> lagging(row.table("table"), Duration.ofSeconds(row.number("delay")))))
                .orElse(List.of());
    }

    private static ReplicaStatus lagging(TableName table, Duration delay) {
        return new ReplicaStatus(table, "", false, delay, 0, 0, 0);
    }

    private static List<ReplicaStatus> read(Sql counts, Sql condition, Session session) {
        return session.list(
                Sql.of(
                        "SELECT database, table, zookeeper_path, is_readonly, toInt64(absolute_delay) AS delay, toInt64(inserts_in_queue + merges_in_queue) AS queued, ? FROM system.replicas WHERE ?",
                        counts,
                        condition),
                row -> new ReplicaStatus(
                        row.table("table"),
                        row.string("zookeeper_path"),
                        row.number("is_readonly") != 0,
                        Duration.ofSeconds(row.number("delay")),
                        row.number("queued"),
                        row.number("total"),
                        row.number("active")));
    }
}
