package dev.steward.restore;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Plans the replacement of a materialized view, or of another object that has inner tables. It cannot be swapped: a second view
 * beside the live one would process each insert twice. So it is altered in place wherever ALTER can do that.
 */
final class ViewReplacer {
    private final Session session;
    private final ObjectIdentities creator;
    private final Replacer replacer;
    private final LossChecks losses;
    private final List<Note> notes;

    ViewReplacer(Session session, ObjectIdentities creator, Replacer replacer, LossChecks losses, List<Note> notes) {
        this.session = session;
        this.creator = creator;
        this.replacer = replacer;
        this.losses = losses;
        this.notes = notes;
    }

    static boolean isFor(RestoreItem object) {
        return Stream.of(object.liveObject().definition(), object.definition())
                .anyMatch(definition -> definition.kind() == ObjectKind.MATERIALIZED_VIEW
                        || definition.engine().equals("TimeSeries"));
    }

    static String gapIn(TableName name) {
        return name
                + " cannot be changed in place, so the old one is set aside before the new one is created. It would miss the inserts of that moment.";
    }

    /** With no rows from the backup. */
    void withoutRows(RestoreItem object, ObjectSteps steps) {
        FoundTable live = object.liveObject();
        List<FoundTable> holders = live.holders(session);
        boolean hasRows = live.rows(session) > 0;
        boolean kept = hasRows
                && !live.definition().engine().equals("TimeSeries")
                && replacer.keepsRows(object, holders.get(0));
        if (canBeAltered(object)
                && (kept
                        || !hasRows
                        || TableEngine.of(holders.get(0).definition()).isMergeTree())) {
            alter(object, steps);
            if (hasRows && !kept) {
                replacer.empty(object, holders.get(0), steps);
            }
            return;
        }
        recreate(
                object,
                steps,
                (aside, successor) -> !kept
                        ? List.of()
                        : List.of(new CarryRows(
                                live.name(),
                                Rows.holderOf(aside.site().aside(), live.definition()),
                                Rows.holderOf(live.name(), successor),
                                Rows.sharedColumns(live.definition(), successor),
                                false)));
    }

    /** With rows that have been loaded into a staged table. */
    void withRows(RestoreItem object, RowLoad load, StagingTable built, ObjectSteps steps) {
        replacer.requireReplaceable(object, load);
        if (canBeAltered(object)
                && TableEngine.of(load.storage()).isMergeTree()
                && Presence.of(replacer.holderOf(object).definition(), load::storage, new LiveSchema(session))
                        == Presence.IDENTICAL) {
            replacer.inPlace(object, built, List.of(), load.liveRows(), steps);
            alter(object, steps);
        } else {
            recreate(object, steps, (aside, successor) -> List.of(built.movingInto(successor, load)));
        }
    }

    private static boolean canBeAltered(RestoreItem object) {
        return object.presence() == Presence.OTHER_ROWS
                || ModifyQuery.isPossible(object.liveObject().definition(), object.definition());
    }

    private void alter(RestoreItem object, ObjectSteps steps) {
        if (object.presence() == Presence.DIFFERENT) {
            replacer.checkDependents(object);
            notes.add(
                    Note.info(
                            object.target()
                                    + " gets the backup's query in place, and misses no insert. The journal keeps the query that it has now."));
            steps.publishing()
                    .add(new ModifyQuery(
                            object.target().table(),
                            object.liveObject().definition(),
                            creator.filled(object, object.definition()),
                            creator.clusterFor(object)));
        }
    }

    private void recreate(RestoreItem object, ObjectSteps steps, BiFunction<SetAside, Definition, List<Step>> filling) {
        FoundTable live = object.liveObject();
        replacer.requireAllReplicas(object);
        replacer.checkDependents(object);
        if (live.definition().kind() == ObjectKind.TABLE || PausedView.isNeeded(live.definition())) {
            losses.require(gapIn(live.name()));
        }
        SetAside aside = SetAside.of(live, creator.databaseEngineOf(object), creator.clusterFor(object));
        CreateObject successor = creator.inPlace(object, null);
        notes.add(Note.info(
                "The live " + live.name() + " is kept as " + aside.site().aside() + " until you purge it."));
        if (successor.definition().kind() == ObjectKind.MATERIALIZED_VIEW) {
            steps.publishing()
                    .add(new TryQuery(
                            live.name(),
                            ParsedDefinition.of(successor.definition()).clause("AS")));
        }
        steps.publishing().addAll(List.of(aside, new CreateInPlace(successor)));
        steps.publishing().addAll(filling.apply(aside, successor.definition().withUuid(successor.uuid())));
        steps.publishing().add(aside.hiding());
    }
}
