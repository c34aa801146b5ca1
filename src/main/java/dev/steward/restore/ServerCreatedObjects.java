package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.QueryLog;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.schema.TableStamp;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The objects that the server's own RESTORE has created. Recorded as if a plan had created them, they are undone like any others. */
public final class ServerCreatedObjects {

    private ServerCreatedObjects() {}

    /** One step for each object, after those for the objects that it needs.
     *
     * @param justEnded whether no writer can have had much time. Without a query log, the rows as they are now count as the restored ones only then.
     */
    public static List<StepRecord> in(
            String database, OnCluster cluster, Instant endedAt, boolean justEnded, Session session) {
        var schema = new LiveSchema(session);
        List<TableStamp> stamps = schema.stamps(database);
        List<String> names = stamps.stream()
                .filter(stamp -> !stamp.modified().isAfter(endedAt)
                        && !InnerTables.isInner(stamp.table())
                        && !AsideNames.matches(stamp.table()))
                .map(TableStamp::table)
                .toList();
        Map<ObjectId, LiveObject> objects = schema.objects(database, names).stream()
                .collect(toMap(object -> ObjectId.of(object.name()), object -> object));
        var needs = new HashMap<ObjectId, Set<ObjectId>>();
        objects.forEach(
                (id, object) -> needs.put(id, new References(id, object.definition(), objects::containsKey).needed()));
        var signatures = new HashMap<ObjectId, String>();
        objects.forEach((id, object) -> signatures.put(id, signatureOf(object, session)));
        Instant created = stamps.stream()
                .map(TableStamp::modified)
                .min(Comparator.naturalOrder())
                .orElse(endedAt);
        if (wasWritten(database, created, session).orElse(!justEnded)) {
            signatures.clear();
        }
        return DependencyGraph.inOrder(needs).stream()
                .map(id -> recordOf(requireNonNull(objects.get(id)), cluster, signatures.getOrDefault(id, "")))
                .toList();
    }

    private static String signatureOf(LiveObject object, Session session) {
        return Rows.areIn(object.definition()) && !object.definition().isRefreshable()
                ? ServerFailure.unlessDenied(() -> Rows.signatureOf(object.name(), object.definition(), session))
                        .orElse("")
                : "";
    }

    /** Empty if the query log cannot tell. The time is in whole seconds, so inserts before the DROP DATABASE are told apart by that. */
    private static Optional<Boolean> wasWritten(String database, Instant since, Session session) {
        return ServerFailure.unlessRejected(() -> {
            session.patiently().execute(Sql.of("SYSTEM FLUSH LOGS?", session.cloudNodes()));
            Sql log = session.systemTable("query_log");
            Sql inDatabase = QueryLog.usesDatabase(database);
            return session.exists(Sql.of("""
        SELECT 1 FROM ?
        WHERE event_date >= toDate(?) AND event_time >= ? AND type = 'QueryStart' AND ?
          AND query_kind IN ('Insert', 'AsyncInsertFlush', 'Delete', 'Update')
          AND query_start_time_microseconds > (
            SELECT max(event_time_microseconds) FROM ?
            WHERE event_date >= toDate(?) AND query_kind = 'Drop' AND ? AND empty(tables))
        LIMIT 1""", log, since, since, inDatabase, log, since, inDatabase));
        });
    }

    private static StepRecord recordOf(LiveObject object, OnCluster cluster, String signature) {
        TableName name = object.name();
        return new StepRecord(
                new ObjectFacts.CreateObject(
                        name.database(), name.table(), object.uuid(), false, cluster, signature, null),
                "The server created " + name,
                StepRecord.Status.DONE);
    }
}
