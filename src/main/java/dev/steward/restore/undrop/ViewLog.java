package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupInfo;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.restore.step.RunningInserts;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the query log says about dropped views, of which the server keeps nothing else. Objects are named as the log spells them. */
final class ViewLog {
    private static final int DAYS = 7;

    private final Session session;
    private final Set<String> live;

    /** The views that processed the latest inserts into the tables. */
    private final Set<String> busy;

    /**
     * What has been done to an object since a backup, apart from dropping its database.
     *
     * @param changed whether it was created, altered or renamed
     * @param dropped when it was dropped by its own name, unless it has been created again since
     * @param isNewView whether it was created as a materialized view
     */
    record Fate(boolean changed, Optional<Instant> dropped, boolean isNewView) {
        static final Fate UNTOUCHED = new Fate(false, Optional.empty(), false);

        private static Fate from(Row row) {
            return new Fate(
                    row.number("changed") > 0,
                    Optional.of(row.instant("dropped")).filter(any -> row.number("gone") > 0),
                    row.number("new_view") > 0);
        }
    }

    ViewLog(List<TableName> tables, Session session) {
        this.session = session;
        live = new LiveSchema(session)
                .viewsAndDictionaries().stream()
                        .map(view -> view.name().inQueryLog())
                        .collect(toSet());
        // The log lists all tables that an insert has read or reached. Only its text says which one the client named.
        Sql query = Sql.of(
                """
                SELECT DISTINCT toString(arrayJoin(latest)) AS view FROM (
                    WITH replaceRegexpAll(extract(query, ?), '[`"]', '') AS written
                    SELECT argMax(views, event_time_microseconds) AS latest FROM ?
                    WHERE event_date >= today() - ? AND type = 'QueryFinish' AND query_kind IN ('Insert', 'AsyncInsertFlush') AND hasAny(tables, [?])
                    GROUP BY if(position(written, '.') > 0, written, concat(current_database, '.', written)))""",
                RunningInserts.TARGET,
                session.systemTable("query_log"),
                DAYS,
                Sql.join(", ", tables.stream().map(TableName::inQueryLog).toList()));
        busy = Set.copyOf(
                ServerFailure.unlessRejected(() -> session.strings(query)).orElse(List.of()));
    }

    /** The views that processed the latest inserts into the tables, and are gone. None if the log cannot tell. */
    Set<String> lost() {
        return busy.stream().filter(view -> !live.contains(view)).collect(toSet());
    }

    /** The materialized views that were created in this database after the backup, and went with the database. */
    Set<String> newViewsIn(String database, Map<String, Fate> fates) {
        return fates.entrySet().stream()
                .filter(view ->
                        view.getValue().isNewView && view.getValue().dropped.isEmpty())
                .map(Map.Entry::getKey)
                .filter(view -> view.startsWith(Quote.nameIfNeeded(database) + ".") && !live.contains(view))
                .collect(toSet());
    }

    /**
     * Without a backup, it covers the last days. Steward's own CREATE statements, which have a UUID or only check a view, repeat a
     * backup and change nothing. So does IF NOT EXISTS, unless the object had been dropped.
     */
    Map<String, Fate> fatesSince(Optional<BackupInfo> backup) {
        // ClickHouse's own backups record a local time, without its zone.
        Instant since = backup.flatMap(info -> Optional.ofNullable(info.startedAt())
                        .map(start -> start.minus(Duration.ofDays(info.isNative() ? 1 : 0))))
                .orElseGet(() -> session.now().minus(Duration.ofDays(DAYS)));
        Sql query = Sql.of(
                """
                WITH event_time_microseconds AS at,
                    query_kind = 'Drop' AND match(query, '(?i)\\\\bdrop\\\\s+(table|view|dictionary)\\\\s') AS drops,
                    startsWith(query_id, 'steward-') AND match(query, '^[A-Z ]+ (IF NOT EXISTS `|`[^(]*` UUID )') AS is_stewards,
                    query_kind = 'Create' AND NOT is_stewards AND NOT match(query, '(?i)^\\\\s*attach\\\\s') AS creates,
                    match(query, '(?i)^[^(]*\\\\sif\\\\s+not\\\\s+exists\\\\s') AS unless_there,
                    query_kind = 'Rename' OR (query_kind = 'Alter' AND match(query, '(?i)\\\\s(modify\\\\s+(query|sql)|(modify|add|drop|rename)\\\\s+column)\\\\s')) AS alters
                SELECT toString(named) AS name, maxIf(at, drops) AS dropped, toInt64(dropped > maxIf(at, query_kind = 'Create')) AS gone,
                    toInt64(max(alters OR (creates AND NOT unless_there)) OR (max(drops) AND maxIf(at, creates) > minIf(at, drops))) AS changed,
                    toInt64(max(creates AND match(query, '(?i)^[^(]*\\\\smaterialized\\\\s+view\\\\s') AND NOT match(query, '(?i)\\\\srefresh\\\\s+(every|after)\\\\s'))) AS new_view
                FROM ? ARRAY JOIN tables AS named
                WHERE event_date >= today() - ? AND at >= fromUnixTimestamp64Milli(toInt64(?)) AND type = 'QueryFinish'
                    AND query_kind IN ('Drop', 'Rename', 'Alter', 'Create')
                GROUP BY name""",
                session.systemTable("query_log"),
                Duration.between(since, session.now()).toDays() + 1,
                since.toEpochMilli());
        return ServerFailure.unlessRejected(() -> session.map(query, row -> row.string("name"), Fate::from))
                .orElse(Map.of());
    }
}
