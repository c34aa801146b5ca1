package dev.steward.repair;

import dev.steward.clickhouse.QueryLog;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a partition that a statement has dropped from one whose rows have all been cancelled. Both leave no part, so only the query log can. */
final class DroppedPartitions {
    private static final Pattern DROP =
            Pattern.compile("(?i)\\b(?:drop|detach)\\s+partition\\s+(?:id\\s+)?(\\([^)]*\\)|'[^']*'|[\\w-]+)");
    private static final Pattern TRUNCATE = Pattern.compile("(?i)\\s*truncate\\s");

    private DroppedPartitions() {}

    /** Returns their IDs. None if the log cannot be read. */
    static List<String> among(List<SavedPartition> gone, TableName table, Instant since, Session server) {
        List<String> statements = gone.isEmpty() ? List.of() : statementsOn(table, since, server);
        return gone.stream()
                .filter(partition -> statements.stream().anyMatch(statement -> drops(statement, partition)))
                .map(SavedPartition::partition)
                .toList();
    }

    private static boolean drops(String statement, SavedPartition partition) {
        List<String> names = List.of(partition.partition(), bare(partition.label()));
        return TRUNCATE.matcher(statement).lookingAt()
                || DROP.matcher(statement).results().anyMatch(named -> names.contains(bare(named.group(1))));
    }

    private static String bare(String value) {
        return value.replaceAll("['\\s]", "");
    }

    private static List<String> statementsOn(TableName table, Instant since, Session server) {
        Sql query = Sql.of(
                """
                SELECT query FROM ?
                WHERE event_date >= toDate(?) - 1 AND toUnixTimestamp64Milli(query_start_time_microseconds) >= ?
                    AND type = 'QueryFinish' AND query_kind IN ('Alter', 'Drop') AND length(tables) = 1 AND ?""",
                server.systemTable("query_log"),
                since.getEpochSecond(),
                since.toEpochMilli(),
                QueryLog.uses(table));
        return ServerFailure.unlessDeniedOrAbsent(() -> server.strings(query)).orElse(List.of());
    }
}
