package dev.steward.protect.coverage;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.activity.SavedTable;
import dev.steward.activity.ServerIdentity;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Other tools can back up chosen partitions, and do not record that they did. The ages of the live parts show it. */
final class PartitionAges {
    private record Age(TableName table, String partition, Instant oldestPart) {}

    private final Duration margin;
    private final Session session;
    private @Nullable Map<TableName, List<Age>> ages;

    PartitionAges(ServerIdentity server, Session session) {
        // East of Greenwich, the time of one of ClickHouse's own backups may be late by that much.
        margin = server.utcOffset().isNegative() ? Duration.ZERO : server.utcOffset();
        this.session = session;
    }

    /** The partitions that the table had before the backup began, and that the backup lacks. */
    List<String> missingIn(SavedTable saved, TableName live) {
        Set<String> held = saved.held().partitions();
        Instant began = saved.time().minus(margin).truncatedTo(ChronoUnit.SECONDS);
        return held == null
                ? List.of()
                : ages().getOrDefault(live, List.of()).stream()
                        .filter(age -> age.oldestPart.isBefore(began) && !held.contains(age.partition))
                        .map(Age::partition)
                        .toList();
    }

    private Map<TableName, List<Age>> ages() {
        if (ages == null) {
            Sql query = Sql.of("""
                    SELECT database, table, partition_id, min(modification_time) AS oldest FROM system.parts
                    WHERE active AND rows > 0 AND database != 'system' AND NOT startsWith(partition_id, 'patch-')
                    GROUP BY database, table, partition_id ORDER BY partition_id""");
            ages = ServerFailure.unlessDenied(() -> session.list(
                            query,
                            row -> new Age(row.table("table"), row.string("partition_id"), row.instant("oldest"))))
                    .orElse(List.of())
                    .stream()
                    .collect(groupingBy(Age::table));
        }
        return ages;
    }
}
