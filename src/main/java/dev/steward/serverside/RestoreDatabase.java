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
import java.util.stream.Stream;

/**
 * Starts the server's restore of a database. The tables that are known to have TTLs are created first, and their TTLs are stopped
 * before they get rows. The TTL of any other table is stopped as soon as the table appears.
 */
final class RestoreDatabase implements Step {

    /** The server creates all tables before it reads any rows. When none has appeared for this long, it is done with that. */
    private static final Duration SETTLED = Duration.ofSeconds(5);

    private final String database;
    private final Location from;
    private final String cluster;
    private final DatabaseContents contents;
    private final String id;
    private final boolean dropsExpired;
    private final Set<String> seen = new HashSet<>();
    private final List<String> heldInTime = new ArrayList<>();
    private boolean holdsTtls;

    RestoreDatabase(DatabaseRestorer.Request request, DatabaseContents contents, String id) {
        database = request.database();
        from = request.from();
        cluster = request.cluster();
        dropsExpired = request.options().dropsExpiredRows();
        this.contents = contents;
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
        return Sql.join(
                ";\n",
                Stream.concat(ofTablesWithTtls().stream(), Stream.of(ofEverything()))
                        .toList());
    }

    @Override
    public StepFacts facts() {
        return new ServerSideFacts.Restore(
                id, cluster, null, database, List.copyOf(heldInTime), holdsTtls, dropsExpired);
    }

    @Override
    public boolean onlyStarts() {
        return true;
    }

    @Override
    public void check(Session session) {
        Operation.requireVisible(session);
        session.requireGrant(Sql.of("CREATE DATABASE, CREATE TABLE, INSERT ON ?.*", Sql.name(database)));
        if (!new LiveSchema(session).stamps(database).isEmpty()) {
            throw new Refusal(
                    "The database " + database + " already has tables on the server.",
                    Remedy.of(
                            "Restore it under a new name, or restore its tables one at a time.", Action.SINGLE_TABLE));
        }
    }

    @Override
    public void apply(Session session) {
        ofTablesWithTtls().ifPresent(statement -> {
            session.patiently().execute(statement);
            holdNewTables(session);
        });
        session.execute(ofEverything());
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
        return Optional.of(Effect.of(facts())).filter(any -> Operation.hasStarted(id, session));
    }

    private Optional<Sql> ofTablesWithTtls() {
        Sql except =
                contents.later().isEmpty() ? Sql.of("") : Sql.of(" EXCEPT TABLES ?", Sql.join(", ", contents.later()));
        return Optional.of(Sql.of(
                        "? SETTINGS id = ?, structure_only = 1, create_table = 1",
                        restoring(except),
                        id + RestoreTable.DEFINITIONS))
                .filter(any -> contents.hasTtls() && !dropsExpired);
    }

    /**
     * Writers may insert as soon as a table exists, and the server would then refuse to fill it. The first RESTORE insists on creating
     * its tables, so that two restores at once cannot both add their rows.
     */
    private Sql ofEverything() {
        String settings = contents.mayHavePeers()
                ? ""
                : ", allow_non_empty_tables = 1" + (ofTablesWithTtls().isPresent() ? "" : ", create_table = 1");
        return Sql.of("? SETTINGS id = ?? ASYNC", restoring(Sql.of("")), id, Sql.of(settings));
    }

    private Sql restoring(Sql except) {
        return Sql.of("RESTORE DATABASE ??? FROM ?", Sql.name(database), except, Sql.onCluster(cluster), from.sql());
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
