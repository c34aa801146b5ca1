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
import dev.steward.restore.step.Statements;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectKind;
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
 * @param shown its definition when the plan was made
 */
public record SetAside(SwapNames site, Definition shown) implements Statements {

    /** An object with inner tables cannot leave its database. */
    public static SetAside of(FoundTable live, String databaseEngine, String cluster) {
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

    public DetachAside hiding() {
        return new DetachAside(site, DeactivationState.of(shown), null);
    }

    @Override
    public String description() {
        return "Set " + site.name() + " aside";
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(Stream.of(renaming()), PausedView.muting(site.aside(), shown, site.onCluster()).stream())
                .toList();
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.SetAside(site, DeactivationState.of(shown));
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (FoundTable.at(site.name(), session)
                .filter(found -> found.definition().equals(shown))
                .isEmpty()) {
            throw Statements.stale(site.name());
        }
    }

    /** Renamed first, so that a crash leaves no muted view under the live name. */
    @Override
    public void apply(Session session) {
        Statements.steady(session).execute(renaming());
        mute(site, session);
    }

    /** Leaves no view at work there. The server cannot change the query of one whose source is gone, so that is detached as it is. */
    static void mute(SwapNames site, Session session) {
        FoundTable found = FoundTable.required(site.aside(), session);
        if (!found.attached() || found.definition().kind() != ObjectKind.MATERIALIZED_VIEW) {
            return;
        }
        try {
            PausedView.muting(site.aside(), found.definition(), site.onCluster())
                    .ifPresent(Statements.steady(session)::execute);
        } catch (ServerFailure failure) {
            if (failure.isOfConnection()) {
                throw failure;
            }
        }
        Statements.steady(session).execute(found.detaching(site.cluster()));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return FoundTable.at(site.aside(), session)
                .filter(found -> DeactivationState.of(shown).is(Optional.of(found)))
                .map(found -> Effect.lacking(
                        found.attached() && shown.kind() == ObjectKind.MATERIALIZED_VIEW
                                ? new Failure(
                                        site.name() + " is set aside, but still at work.",
                                        Remedy.of("Finish the work, or undo it.", Action.RECOVER))
                                : null));
    }

    private Sql renaming() {
        return Sql.of("RENAME TABLE ? TO ??", site.name(), site.aside(), site.onCluster());
    }
}
