package dev.steward.restore.plan;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.aside.SetAside;
import dev.steward.restore.step.create.CreateInPlace;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.ModifyQuery;
import dev.steward.restore.step.create.TryQuery;
import dev.steward.restore.step.replace.CarryRows;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Plans the replacement of a materialized view, or of another object that has inner tables. It cannot be swapped, because a second view
 * beside the live one would process each insert twice. So it is altered in place wherever ALTER can do that.
 */
public final class ViewReplacer {
    private final PlanContext context;
    private final Session session;
    private final ReplacementChecks checks;

    ViewReplacer(PlanContext context) {
        this.context = context;
        session = context.session();
        checks = new ReplacementChecks(context);
    }

    static boolean isFor(RestoreItem object) {
        return Stream.of(object.liveObject().definition(), object.definition())
                .anyMatch(definition -> definition.kind() == ObjectKind.MATERIALIZED_VIEW
                        || definition.engine().equals("TimeSeries"));
    }

    public static String gapIn(TableName name) {
        return name
                + " cannot be changed in place, so the old view is set aside before the new one is created. It would miss the inserts of that moment.";
    }

    /** With no rows from the backup. */
    ObjectSteps withoutRows(RestoreItem object) {
        FoundTable live = object.liveObject();
        List<FoundTable> holders = live.holders(session);
        boolean hasRows = live.rows(session) > 0;
        Noted<Boolean> keeping = hasRows && !live.definition().engine().equals("TimeSeries")
                ? checks.keepsRows(object, holders.get(0))
                : Noted.of(false);
        boolean kept = keeping.value();
        ObjectSteps steps = ObjectSteps.noting(keeping.notes());
        if (canBeAltered(object)
                && (kept || !hasRows || holders.get(0).definition().isMergeTree())) {
            steps = steps.and(altering(object));
            return hasRows && !kept ? steps.and(new TableReplacer(context).emptying(object, holders.get(0))) : steps;
        }
        return steps.and(recreating(object, (aside, successor) -> {
            TableName from = Rows.holderOf(aside.names().aside(), live.definition());
            TableName to = Rows.holderOf(live.name(), successor);
            List<String> columns = Rows.sharedColumns(live.definition(), successor);
            return kept ? List.of(new CarryRows(live.name(), from, to, columns, false)) : List.of();
        }));
    }

    /** With rows that are in a staged table by then. */
    ObjectSteps withRows(RestoreItem object, IncomingRows rows, StagingTable staged) {
        checks.requireReplaceable(object, rows);
        boolean inPlace = canBeAltered(object)
                && rows.storage().isMergeTree()
                && Presence.areAlike(
                        object.liveObject().holder(session).definition(), rows.storage(), new LiveSchema(session));
        return inPlace
                ? new TableReplacer(context)
                        .inPlace(object, staged, List.of(), rows.liveRows())
                        .and(altering(object))
                : recreating(object, (aside, successor) -> List.of(staged.movingInto(successor, rows)));
    }

    static boolean canBeAltered(RestoreItem object) {
        return object.presence() == Presence.OTHER_ROWS
                || ModifyQuery.isPossible(object.liveObject().definition(), object.definition());
    }

    private ObjectSteps altering(RestoreItem object) {
        if (object.presence() != Presence.DIFFERENT) {
            return ObjectSteps.NONE;
        }
        Definition live = object.liveObject().definition();
        Definition wanted = context.withSecrets(object, object.definition());
        return ObjectSteps.noting(checks.ofDependents(object))
                .noted(
                        Note.info(
                                object.target()
                                        + " gets the backup's query in place, and misses no insert. The journal keeps the query that it has now."))
                .then(new ModifyQuery(object.table(), live, wanted, context.clusterFor(object)));
    }

    private ObjectSteps recreating(RestoreItem object, BiFunction<SetAside, Definition, List<Step>> filling) {
        FoundTable live = object.liveObject();
        checks.requireAllReplicas(object);
        SetAside aside = SetAside.of(live, context.databaseEngineOf(object), context.clusterFor(object));
        CreateObject successor = new ObjectIdentities(context).inPlace(object, null);
        Definition wanted = successor.definition().withUuid(successor.uuid());
        boolean missesInserts = live.definition().kind() == ObjectKind.TABLE || PausedView.isNeeded(live.definition());
        return ObjectSteps.noting(checks.ofDependents(object))
                .noted(missesInserts ? List.of(Losses.note(gapIn(live.name()))) : List.of())
                .noted(Note.info("The live " + live.name() + " is kept as "
                        + aside.names().aside() + " until you purge it."))
                .then(
                        wanted.kind() == ObjectKind.MATERIALIZED_VIEW
                                ? List.of(new TryQuery(live.name(), wanted.clause("AS")))
                                : List.of())
                .then(aside, new CreateInPlace(successor))
                .then(filling.apply(aside, wanted))
                .then(aside.detachStep());
    }
}
