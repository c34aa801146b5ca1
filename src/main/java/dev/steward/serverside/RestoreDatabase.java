package dev.steward.serverside;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.load.ReleaseTtl;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableStamp;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Starts the server's restore of a database, and holds the TTL of each table as it appears. The definitions cannot be restored
 * first, as for one table: a refreshable view would then run on empty tables, and overwrite its target with nothing.
 */
final class RestoreDatabase implements Step {

    /** The server creates all tables before it reads any rows. When none has appeared for this long, it is done with that. */
    private static final Duration SETTLED = Duration.ofSeconds(5);

    private final String database;
    private final Location from;
    private final String cluster;
    private final String id;
    private final boolean dropsExpired;
    private final Set<String> seen = new HashSet<>();
    private final List<String> heldInTime = new ArrayList<>();
    private boolean holdsTtls;

    RestoreDatabase(String database, Location from, String cluster, String id, boolean dropsExpired) {
        this.dropsExpired = dropsExpired;
        this.database = database;
        this.from = from;
        this.cluster = cluster;
        this.id = id;
    }

    static boolean hasTtl(LiveObject object) {
        return object.definition().kind() == ObjectKind.TABLE && Ttls.anyIn(object.definition());
    }

    @Override
    public String description() {
        return "Restore database " + database + " from " + from;
    }

    @Override
    public Sql sql() {
        return Sql.of(
                "RESTORE DATABASE ?? FROM ? SETTINGS id = ? ASYNC",
                Sql.name(database),
                Sql.onCluster(cluster),
                from.sql(),
                id);
    }

    /** Until the step has ended, any TTL may be held, because a killed Steward could not record it. */
    @Override
    public StepFacts facts() {
        return factsIf(!dropsExpired);
    }

    private StepFacts factsIf(boolean holding) {
        return new ServerSideFacts.Restore(id, cluster, null, database, List.copyOf(heldInTime), holding, dropsExpired);
    }

    @Override
    public boolean onlyStarts() {
        return true;
    }

    @Override
    public void check(Session session) {
        Operation.requireVisible(session);
        session.requireGrant(Sql.of("CREATE DATABASE, CREATE TABLE, INSERT ON ?.*", Sql.name(database)));
        requireFree(database, session);
    }

    static void requireFree(String database, Session session) {
        if (!new LiveSchema(session).stamps(database).isEmpty()) {
            throw new Refusal(
                    "The database " + database + " already has tables on the server.",
                    Remedy.of(
                            "Restore it under a new name, or restore its tables one at a time.", Action.SINGLE_TABLE));
        }
    }

    @Override
    public String afterInterruption() {
        return "The database may be partly restored. Look at the server's backups and restores. Then undo this restore to clear the database.";
    }

    @Override
    public void apply(Session session) {
        session.execute(sql());
        long lastNew = System.nanoTime();
        try {
            for (boolean running = !dropsExpired;
                    running && (seen.isEmpty() || System.nanoTime() - lastNew < SETTLED.toNanos());
                    session.job().pause()) {
                running = Operation.named(id, session).status() == Operation.Status.RUNNING;
                lastNew = holdNewTables(session) ? System.nanoTime() : lastNew;
            }
        } catch (Cancelled cancelled) {
            throw Operation.stopped(id, session);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(Effect.of(factsIf(holdsTtls))
                        .remarking(
                                holdsTtls
                                        ? "The TTLs in " + database
                                                + " are stopped until you finish this restore with its second plan."
                                        : ""))
                .filter(any -> Operation.hasStarted(id, session));
    }

    /** Returns whether any table has appeared since the last look. */
    private boolean holdNewTables(Session session) {
        var schema = new LiveSchema(session);
        List<String> fresh = schema.stamps(database).stream()
                .map(TableStamp::table)
                .filter(seen::add)
                .toList();
        List<TableName> withTtl = schema.objects(database, fresh).stream()
                .filter(RestoreDatabase::hasTtl)
                .map(LiveObject::name)
                .toList();
        withTtl.forEach(table -> session.execute(ReleaseTtl.holding(table, cluster)));
        holdsTtls |= !withTtl.isEmpty();
        withTtl.stream().filter(table -> !hasMerged(table, session)).forEach(table -> heldInTime.add(table.table()));
        return !fresh.isEmpty();
    }

    /** A TTL acts only in a merge, and the server lists the parts that went into one for some minutes. */
    private static boolean hasMerged(TableName table, Session session) {
        Sql query = Sql.of(
                "SELECT 1 FROM system.parts WHERE database = ? AND table = ? AND (NOT active OR rows = 0)",
                table.database(),
                table.table());
        return ServerFailure.unlessDenied(() -> session.exists(query)).orElse(false);
    }
}
