package dev.steward.restore;

import dev.steward.schema.Definition;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table that a plan builds beside a name, to take its place.
 *
 * @param uuid null where the database chooses it, or has none
 */
record Built(Site site, @Nullable UUID uuid) {
    Inert asIncoming() {
        return new Inert(uuid, false, false, "", Map.of());
    }

    MoveRows movingInto(Definition target, Load load) {
        return new MoveRows(site, load.storage(), target, load.partitions(), load.mode() == Load.Mode.APPEND);
    }
}
