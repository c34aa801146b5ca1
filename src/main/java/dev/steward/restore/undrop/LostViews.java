package dev.steward.restore.undrop;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** The server keeps no dropped view, but its query log says which views have processed each insert. */
final class LostViews {
    private static final int DAYS = 7;

    private LostViews() {}

    /** The materialized views that processed the latest inserts into these tables, and are gone. None if the log cannot tell. */
    static List<String> of(List<TableName> tables, Session session) {
        Sql query = Sql.of(
                """
                SELECT DISTINCT toString(arrayJoin(latest)) AS view FROM (
                    SELECT argMax(views, event_time_microseconds) AS latest FROM ? ARRAY JOIN tables AS written
                    WHERE event_date >= today() - ? AND type = 'QueryFinish' AND query_kind IN ('Insert', 'AsyncInsertFlush')
                        AND written IN ?
                    GROUP BY written)
                ORDER BY view""",
                session.systemTable("query_log"),
                DAYS,
                tables.stream().map(TableName::inQueryLog).toList());
        var views = new ArrayList<>(
                ServerFailure.unlessRejected(() -> session.strings(query)).orElse(List.of()));
        if (!views.isEmpty()) {
            new LiveSchema(session)
                    .viewsAndDictionaries()
                    .forEach(view -> views.remove(view.name().inQueryLog()));
        }
        return views;
    }
}
