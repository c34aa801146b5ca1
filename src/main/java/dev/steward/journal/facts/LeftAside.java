package dev.steward.journal.facts;

import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that a step may have left under a name aside.
 *
 * @param uuids one of them is the table's; none if the journal could not record any
 * @param rows null unless the step has counted them, which it does because a detached table cannot be counted
 */
public record LeftAside(
        SwapNames names,
        List<UUID> uuids,
        @Nullable Long rows,
        @Nullable Long bytes) {
    static Optional<LeftAside> of(SwapNames names, DeactivationState... candidates) {
        List<UUID> uuids = Stream.of(candidates)
                .flatMap(table -> Stream.ofNullable(table.uuid()))
                .toList();
        return Optional.of(new LeftAside(names, uuids, null, null));
    }

    LeftAside measured(@Nullable Long rowCount, @Nullable Long byteCount) {
        return new LeftAside(names, uuids, rowCount, byteCount);
    }
}
