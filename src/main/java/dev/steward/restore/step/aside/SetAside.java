package dev.steward.restore.step.aside;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Renames an object out of the way. {@link DetachAside} follows it.
 *
 * @param planned its definition when the plan was made
 */
public record SetAside(SwapNames names, Definition planned) implements StatementsStep {

    /** An object with inner tables cannot leave its database. */
    public static SetAside of(FoundTable live, String databaseEngine, OnCluster cluster) {
        if (databaseEngine.equals("Memory")) {
            throw inMemoryDatabase(live.name());
        }
        String database = live.name().database();
        TableName aside = InnerTables.of(live.name(), live.definition()).isEmpty()
                ? AsideNames.forObjectIn(
                        database, databaseEngine, live.definition().kind(), UUID.randomUUID())
                : AsideNames.in(database, UUID.randomUUID());
        return new SetAside(new SwapNames(live.name(), aside, cluster), live.definition());
    }

    public static Refusal inMemoryDatabase(TableName name) {
        return new Refusal(
                name + " lies in a Memory database, where nothing can be renamed, so it cannot be set aside.",
                Remedy.of("Use another name, or drop it by hand first.", Action.OTHER_NAME));
    }

    public DetachAside detachStep() {
        return new DetachAside(names, DeactivationState.of(planned), null);
    }

    @Override
    public String description() {
        return "Set " + names.name() + " aside";
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(Stream.of(renaming()), PausedView.muting(names.aside(), planned, names.cluster()).stream())
                .toList();
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.SetAside(names, DeactivationState.of(planned));
    }

    @Override
    public void check(Session session) {
        names.requireGrants(session);
        StatementsStep.requireCurrent(names.name(), found -> found.definition().equals(planned), session);
    }

    /** Renamed first, so that a crash leaves no paused view under the live name. */
    @Override
    public void apply(Session session) {
        StatementsStep.uninterruptible(session).execute(renaming());
        pauseView(FoundTable.required(names.aside(), session), names.cluster(), session);
    }

    /** Stops a set-aside materialized view from processing inserts. The server cannot change the query of one whose source is gone, so that is detached as it is. Returns the object as it is afterwards. */
    static FoundTable pauseView(FoundTable found, OnCluster cluster, Session session) {
        if (!found.attached() || found.definition().kind() != ObjectKind.MATERIALIZED_VIEW) {
            return found;
        }
        Session uninterruptible = StatementsStep.uninterruptible(session);
        PausedView.muting(found.name(), found.definition(), cluster)
                .ifPresent(muting -> ServerFailure.rejectionOf(() -> uninterruptible.execute(muting)));
        uninterruptible.execute(found.detaching(cluster));
        return FoundTable.required(found.name(), session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var active = new Failure(
                names.name() + " is set aside, but still processes inserts.",
                Remedy.of("Finish the restore, or undo it.", Action.RECOVER));
        boolean isView = planned.kind() == ObjectKind.MATERIALIZED_VIEW;
        return FoundTable.at(names.aside(), planned.uuid(), session)
                .map(found -> Effect.lacking(isView && found.attached() ? active : null));
    }

    private Sql renaming() {
        return Sql.of("RENAME TABLE ? TO ??", names.name(), names.aside(), names.cluster());
    }
}
