package dev.steward.serverside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.load.ReleaseTtl;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ReplaySettings;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.table.Dependents;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has the server restore the definitions of a database, holds their TTLs, and then starts the restore of the rows.
 * Otherwise the server would remove the expired rows before anyone had seen them.
 */
final class RestoreDatabase implements Step {
    private final DatabaseDefinitions definitions;
    private final String database;
    private final OnCluster cluster;
    private final boolean dropsExpired;
    private volatile List<String> lateViews = List.of();
    private volatile boolean holdsTtls;

    RestoreDatabase(DatabaseDefinitions definitions, boolean dropsExpired) {
        this.definitions = definitions;
        this.dropsExpired = dropsExpired;
        database = definitions.database();
        cluster = definitions.cluster();
    }

    static boolean hasTtl(LiveObject object) {
        return object.definition().kind() == ObjectKind.TABLE && Ttls.anyIn(object.definition());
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
    public String description() {
        return "Restore database " + database + " from " + definitions.from();
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", List.of(definitions.sql(), ofRows(false)));
    }

    /** Until the step has ended, any TTL may be held, because a killed Steward could not record it. */
    @Override
    public StepFacts facts() {
        return factsIf(!dropsExpired);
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

    @Override
    public String afterInterruption() {
        return "The database may have tables without their rows. Undo this restore to clear it, and then restore again.";
    }

    @Override
    public void apply(Session session) {
        definitions.restore(session);
        List<LiveObject> objects = new LiveSchema(session).objects(database);
        lateViews = objects.stream()
                .filter(view -> mayHaveMissedInserts(view, session))
                .map(view -> view.name().table())
                .toList();
        for (LiveObject object : objects) {
            if (hasTtl(object) && !dropsExpired) {
                holdsTtls = true;
                session.execute(ReleaseTtl.holding(object.name(), cluster));
            } else if (object.definition().appendsOnRefresh()
                    && !object.definition().hasMaskedSecret()) {
                makeItWaitForItsSchedule(object, session);
            }
        }
        session.execute(ofRows(objects.stream().allMatch(RestoreDatabase::takesOlderRowsLater)));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (Operation.hasStarted(definitions.id(), session)) {
            String held =
                    "The TTLs in " + database + " are stopped until you finish this restore with its second plan.";
            return Optional.of(Effect.of(factsIf(holdsTtls)).remarking(holdsTtls ? held : ""));
        }
        return Optional.of(Effect.lacking(new Failure("The server has not begun with the rows.", "")))
                .filter(any -> !new LiveSchema(session).stamps(database).isEmpty());
    }

    private StepFacts factsIf(boolean holding) {
        return new ServerSideFacts.Restore(definitions.id(), cluster, null, database, lateViews, holding);
    }

    private Sql ofRows(boolean afterInserts) {
        return Sql.of(
                "RESTORE DATABASE ?? FROM ? SETTINGS id = ?? ASYNC",
                Sql.name(database),
                cluster,
                definitions.from().sql(),
                definitions.id(),
                Sql.of(afterInserts ? ", allow_non_empty_tables = 1" : ""));
    }

    /** The server creates a view after its source. If either end has rows already, an insert may have come between. */
    private boolean mayHaveMissedInserts(LiveObject view, Session session) {
        return Dependents.sourceOf(view.definition())
                .filter(source -> source.database().equals(database))
                .stream()
                .flatMap(source -> Stream.of(source, view.definition().target().orElse(view.name())))
                .anyMatch(table -> table.database().equals(database)
                        && Rows.storedIn(table, session).orElse(0L) > 0);
    }

    /** As the server has created it, it would append a batch as soon as the restore ends, which also ends this stop. */
    private void makeItWaitForItsSchedule(LiveObject view, Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        uninterruptible.execute(Sql.of("DROP VIEW ?? SYNC", view.name(), cluster));
        ReplaySettings.create(
                view.definition(), view.definition().create(Sql.of("??", view.name(), cluster), null), uninterruptible);
        uninterruptible.execute(Sql.of("SYSTEM STOP VIEW ?", view.name()));
    }

    /**
     * Whether the table ends up with the right rows if a client inserts before the backup's rows arrive. Where the last
     * row of a key wins, the backup's older row would. A replica may have fetched the backup's rows from its peers.
     */
    private static boolean takesOlderRowsLater(LiveObject object) {
        Definition definition = object.definition();
        TableEngine engine = TableEngine.of(definition);
        return !Rows.areIn(definition)
                || (!definition.isReplicated()
                        && (!Rows.areMerged(definition)
                                || engine.plainName().matches("(Summing|Aggregating|VersionedCollapsing)MergeTree")
                                || (Rows.areReplaced(definition)
                                        && !engine.ownArguments().isEmpty())));
    }
}
