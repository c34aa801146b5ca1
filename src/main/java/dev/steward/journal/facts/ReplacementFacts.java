package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a swap and a replacement of partitions both record.
 *
 * @param holder the table that has the rows: the named object, or its inner table
 * @param baseline the work tables that together have the rows that are to leave
 * @param inserts with {@code mutation}, which is null until both are known, the state of the restored rows
 */
public record ReplacementFacts(
        @JsonUnwrapped SwapNames names,
        @JsonProperty(required = true) UUID work,
        String holder,
        DeactivationState outgoing,
        DeactivationState incoming,
        LiveRows liveRows,
        List<String> baseline,
        boolean acceptsLoss,
        String inserts,
        @Nullable Long mutation) {
    /** What becomes of the rows that the live table had. */
    public enum LiveRows {
        /** One of the two tables cannot hold rows that could be copied. */
        NONE,
        LEAVE,
        /** The staged table is filled with them. */
        KEPT;

        public static LiveRows between(Definition live, Definition staged, boolean kept) {
            return Stream.of(live, staged)
                            .allMatch(table -> table.kind() == ObjectKind.TABLE && Rows.canBeSelected(table))
                    ? (kept ? KEPT : LEAVE)
                    : NONE;
        }
    }
}
