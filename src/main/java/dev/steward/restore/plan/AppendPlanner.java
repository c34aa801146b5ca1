package dev.steward.restore.plan;

import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.KeepRestoredRows;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.TakeSnapshot;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.restore.step.replace.ReplacementPreconditions;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import java.util.List;

/** Plans how staged rows join those of a live table. */
record AppendPlanner(PlanContext context) {
    ObjectSteps append(RestoreItem object, RowLoad load, StagingTable staged) {
        FoundTable holder = object.liveObject().holder(context.session());
        Definition storage = holder.definition();
        boolean inParts = storage.isMergeTree();
        context.guard().lock(holder.name());
        // The snapshot is what the loaded rows are checked against for duplicates.
        List<String> partitions =
                inParts && !load.partitions().contains("") && !ZoneShift.differs(load.timeZone(), context.session())
                        ? load.partitions()
                        : List.of();
        if (Rows.areReplaced(storage)
                && (storage.isReplicated() || !Replicas.haveOtherRows(context.reachOf(object), storage))
                && PartList.of(holder.name(), partitions, context.session()).isEmpty()) {
            return beneathLaterRows(object, holder, partitions, staged);
        }
        Step snapshot = TakeSnapshot.beforeAppending(
                staged.work(), holder, partitions, context.guard().pause());
        ObjectSteps steps = ObjectSteps.snapshotting(List.of(snapshot))
                .noted(new ReplacementChecks(context).ofInserting(object, storage));
        if (Rows.areReplaced(storage) && !context.options().acceptsLoss()) {
            steps = steps.noted(Losses.note(Losses.ofAppendingByKey(object.table())));
        }
        MoveRows move = staged.movingInto(object.liveObject().definition(), load);
        return Rows.keepTheirValues(storage)
                ? steps.then(new KeepRestoredRows(move.work(), staged.names(), inParts), move, move.detachStep())
                        .noted(Note.info("A copy of the rows that are appended to " + object.target()
                                + " is set aside until you purge it. Undo needs that copy."))
                : steps.then(move)
                        .noted(Note.warning("This cannot be undone: the merges or the TTL of " + object.target()
                                + " change rows, so the appended rows could not be found again."));
    }

    /**
     * Parts that are moved in count as the latest, and would win over the rows that were inserted during the work. So the empty
     * partitions are replaced, which carries those rows back after the restored ones.
     */
    private ObjectSteps beneathLaterRows(
            RestoreItem object, FoundTable holder, List<String> partitions, StagingTable staged) {
        Definition table = holder.definition();
        boolean acceptsLoss = context.options().acceptsLoss();
        var leave = ReplacementFacts.LiveRows.LEAVE;
        var moves = Replacement.of(
                staged.work(), staged.names(), holder, staged.asIncoming(), partitions, leave, acceptsLoss);
        var snapshot = new LiveRowsSnapshot(staged.work(), holder.name(), partitions);
        var noRows = new LiveRowsSnapshot.AtPlanning(PartList.NONE, 0);
        var expected = ReplacementPreconditions.of(object.table(), table, table, List.of(), context.dependents());
        return ObjectSteps.snapshotting(List.of(new TakeSnapshot(
                        snapshot,
                        table,
                        noRows,
                        null,
                        acceptsLoss,
                        context.guard().pause())))
                .noted(new ReplacementChecks(context).ofOtherServersInPlace(object, holder, partitions))
                .noted(
                        Note.info(
                                "Steward replaces only empty partitions of " + object.target()
                                        + ". Rows that are inserted after you confirm stay, and count as newer than the appended rows."))
                .then(moves.publishing(expected, context.guard()));
    }
}
