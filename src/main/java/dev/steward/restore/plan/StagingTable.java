package dev.steward.restore.plan;

import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.schema.Definition;
import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table that a plan stages, to take the place of a live one or to give it its rows.
 *
 * @param uuid null where the database chooses it, or has none
 */
record StagingTable(SwapNames names, @Nullable UUID uuid, WorkTables work) {
    DeactivationState asIncoming() {
        return DeactivationState.known(uuid);
    }

    MoveRows movingInto(Definition target, IncomingRows rows) {
        return new MoveRows(names, rows.storage(), target, rows.partitions(), rows.mode() == LoadMode.APPEND, work);
    }
}
