package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.rows.PartList;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Brings the rows of one of Steward's tables into a live table, once, however often it is tried. Parts are moved, and leave as
 * they arrive. Any other engine takes them in one INSERT, which it keeps whole or not at all.
 *
 * @param before together they have the rows that the live table had; they tell what became of an INSERT whose reply was lost
 */
public record RowDelivery(TableName from, TableName into, WorkTables work, List<TableName> before) {
    public void run(Session session) {
        Definition live = FoundTable.required(into, session).definition();
        Session uninterruptible = WorkTables.copying(session.uncancellable()).preferring(WorkTables.NO_DROP_LIMITS);
        if (live.isMergeTree()) {
            List<String> partitions =
                    PartList.of(from, List.of(), uninterruptible).partitions();
            if (!partitions.isEmpty()) {
                uninterruptible.execute(WorkTables.moving(from, partitions, into));
            }
            if (!PartList.of(from, List.of(), uninterruptible).isEmpty()) {
                throw notArrived();
            }
            return;
        }
        if (!WorkTables.exists(work.sent(), uninterruptible)) {
            uninterruptible.execute(WorkTables.creatingMarker(work.sent()));
        } else if (hasArrived(live, uninterruptible)) {
            return;
        }
        uninterruptible.execute(WorkTables.inserting(from, into, Rows.storedColumns(live)));
        if (!Rows.areMerged(live) && !hasArrived(live, uninterruptible)) {
            throw notArrived();
        }
    }

    private boolean hasArrived(Definition live, Session session) {
        List<TableName> all = Stream.concat(before.stream(), Stream.of(from)).toList();
        return new RowDifference(into, live, List.of(), all, session).hasAllOfTheOthers();
    }

    private Failure notArrived() {
        return new Failure(
                "Not all rows have reached " + into + ". They are still in " + from + ".",
                Remedy.of("Finish the restore. No row will be duplicated.", Action.RECOVER));
    }
}
