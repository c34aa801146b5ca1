package dev.steward.archive;

import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Meltano's states, as a backup has saved them before it read any rows.
 *
 * @param table the state table that they were read from
 * @param tooLarge the IDs of the states that were left out for their size
 */
public record SavedStates(TableName table, List<Entry> entries, List<String> tooLarge) {
    /** One state. Both halves are the exact text that the table had. */
    public record Entry(
            String stateId,
            Instant updatedAt,
            @Nullable String completed,
            @Nullable String partial) {}
}
