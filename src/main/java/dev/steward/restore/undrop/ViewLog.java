package dev.steward.restore.undrop;

import static java.util.Objects.requireNonNullElseGet;

import dev.steward.archive.BackupInfo;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What the query log says about dropped materialized views, of which the server keeps nothing else. Views are named as the log spells them. */
final class ViewLog {
    private static final int DAYS = 7;

    /** The log lists all tables that an insert has read or reached, and only its text says which one the client named. */
    private static final String INSERTED_INTO = "(?i)insert\\s+into\\s+(?:table\\s+)?((?:`[^`]*`|\"[^\"]*\"|[^\\s(])+)";

    private final Session session;

    /** For each lost view, the time of the last insert that it processed. */
    private final Map<String, Instant> lost;

    /** What has happened to a view since a backup, apart from the loss of its database. */
    enum Fate {
        UNCHANGED,
        /** It was altered, renamed, or dropped and created again. */
        CHANGED,
        /** It was dropped by its name, and the latest inserts did without it. */
        RETIRED
    }

    ViewLog(List<TableName> tables, Session session) {
        this.session = session;
        Sql query = Sql.of(
                """
                SELECT toString(arrayJoin(latest)) AS view, max(time) AS inserted FROM (
                    WITH replaceRegexpAll(extract(query, ?), '[`"]', '') AS written
                    SELECT argMax(views, event_time_microseconds) AS latest, max(query_start_time_microseconds) AS time FROM ?
                    WHERE event_date >= today() - ? AND type = 'QueryFinish' AND query_kind IN ('Insert', 'AsyncInsertFlush') AND hasAny(tables, [?])
                    GROUP BY if(position(written, '.') > 0, written, concat(current_database, '.', written)))
                GROUP BY view""",
                INSERTED_INTO,
                session.systemTable("query_log"),
                DAYS,
                Sql.join(", ", tables.stream().map(TableName::inQueryLog).toList()));
        lost = new TreeMap<>(read(query, row -> row.instant("inserted")));
        if (!lost.isEmpty()) {
            new LiveSchema(session)
                    .viewsAndDictionaries()
                    .forEach(view -> lost.remove(view.name().inQueryLog()));
        }
    }

    /** The views that processed the latest inserts into the tables, and are gone. None if the log cannot tell. */
    Set<String> lost() {
        return Collections.unmodifiableSet(lost.keySet());
    }

    /** It leaves out the views that no logged statement has touched. */
    Map<String, Fate> fatesOf(List<TableName> views, BackupInfo backup) {
        // ClickHouse's own backups record a local time, without its zone.
        Instant since = requireNonNullElseGet(
                        backup.startedAt(), () -> session.now().minus(Duration.ofDays(DAYS)))
                .minus(Duration.ofDays(backup.isNative() ? 1 : 0));
        Sql query = Sql.of(
                """
                SELECT toString(named) AS view, toInt64(countIf(query_kind != 'Drop')) AS changes,
                    toInt64(countIf(query_kind = 'Drop')) AS drops, minIf(event_time_microseconds, query_kind = 'Drop') AS dropped
                FROM ? ARRAY JOIN tables AS named
                WHERE event_date >= today() - ? AND event_time_microseconds >= fromUnixTimestamp64Milli(toInt64(?)) AND type = 'QueryFinish'
                    AND query_kind IN ('Drop', 'Rename', 'Alter', 'Create') AND named IN ?
                    AND (query_kind = 'Rename' OR match(query, ?))
                GROUP BY view""",
                session.systemTable("query_log"),
                Duration.between(since, session.now()).toDays() + 1,
                since.toEpochMilli(),
                views.stream().map(TableName::inQueryLog).toList(),
                "(?i)\\b(drop\\s+(table|view)|modify\\s+query|or\\s+replace\\s+materialized)\\s");
        return views.isEmpty() ? Map.of() : read(query, this::fateIn);
    }

    private Fate fateIn(Row row) {
        Instant inserted = lost.get(row.string("view"));
        if (row.number("drops") == 0) {
            return Fate.CHANGED;
        }
        if (inserted == null) {
            return Fate.RETIRED;
        }
        return row.number("changes") > 0 || inserted.isAfter(row.instant("dropped")) ? Fate.CHANGED : Fate.UNCHANGED;
    }

    private <T> Map<String, T> read(Sql query, Function<Row, T> value) {
        return ServerFailure.unlessRejected(() -> session.map(query, row -> row.string("view"), value))
                .orElse(Map.of());
    }
}
