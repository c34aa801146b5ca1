package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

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
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The objects that the server's own RESTORE has created. Recorded as if a plan had created them, they are undone like any others. */
public final class ServerCreatedObjects {

    private ServerCreatedObjects() {}

    /** One step for each object, after those for the objects that it needs.
     *
     * @param justEnded whether no writer can have had much time, so that the rows as they are now count as the restored ones
     */
    public static List<StepRecord> in(
            String database, String cluster, Instant endedAt, boolean justEnded, Session session) {
        var schema = new LiveSchema(session);
        List<String> names = schema.stamps(database).stream()
                .filter(stamp -> !stamp.modified().isAfter(endedAt)
                        && !InnerTables.isInner(stamp.table())
                        && !AsideNames.matches(stamp.table()))
                .map(TableStamp::table)
                .toList();
        Map<ObjectId, LiveObject> objects = schema.objects(database, names).stream()
                .collect(toMap(object -> ObjectId.of(object.name()), object -> object));
        var needs = new HashMap<ObjectId, Set<ObjectId>>();
        objects.forEach((id, object) -> needs.put(
                id,
                new References(id, object.definition(), objects::containsKey)
                        .needed().stream().filter(other -> !other.equals(id)).collect(toSet())));
        return DependencyGraph.levels(needs).stream()
                .flatMap(List::stream)
                .map(id -> recordOf(requireNonNull(objects.get(id)), cluster, justEnded, session))
                .toList();
    }

    private static StepRecord recordOf(LiveObject object, String cluster, boolean justEnded, Session session) {
        TableName name = object.name();
        String signature = justEnded
                        && Rows.areIn(object.definition())
                        && !object.definition().isRefreshable()
                ? ServerFailure.unlessDenied(() -> Rows.signatureOf(name, object.definition(), session))
                        .orElse("")
                : "";
        return new StepRecord(
                new ObjectFacts.CreateObject(name.database(), name.table(), object.uuid(), false, cluster, signature),
                "The server created " + name,
                StepRecord.Status.DONE);
    }
}
