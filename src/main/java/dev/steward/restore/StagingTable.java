package dev.steward.restore;

import dev.steward.schema.Definition;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table that a plan stages, to take the place of a live one or to give it its rows.
 *
 * @param uuid null where the database chooses it, or has none
 */
record StagingTable(SwapNames site, @Nullable UUID uuid, WorkTables work) {
    DeactivationState asIncoming() {
        return DeactivationState.known(uuid);
    }

    MoveRows movingInto(Definition target, RowLoad load) {
        return new MoveRows(site, load.storage(), target, load.partitions(), load.mode() == RowLoad.Mode.APPEND, work);
    }
}
