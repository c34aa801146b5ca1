package dev.steward.restore.plan;

import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.step.KeepRestoredRows;
import dev.steward.restore.step.TakeSnapshot;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.rows.Rows;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.table.FoundTable;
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
        Step snapshot = TakeSnapshot.beforeAppending(
                staged.work(), holder, partitions, context.guard().pause());
        ObjectSteps steps = ObjectSteps.snapshotting(List.of(snapshot))
                .noted(new ReplacementChecks(context).ofInserting(object, storage));
        MoveRows move = staged.movingInto(object.liveObject().definition(), load);
        return Rows.keepTheirValues(storage)
                ? steps.then(new KeepRestoredRows(move.work(), staged.names(), inParts), move, move.detachStep())
                        .noted(Note.info("A copy of the rows that are appended to " + object.target()
                                + " is set aside until you purge it. Undo needs that copy."))
                : steps.then(move)
                        .noted(Note.warning("This cannot be undone: the merges or the TTL of " + object.target()
                                + " change rows, so the appended rows could not be found again."));
    }
}
