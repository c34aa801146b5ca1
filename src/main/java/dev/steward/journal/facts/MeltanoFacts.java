package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Changes to Meltano's tables. {@code schema} and {@code table} are Meltano's settings of those names. */
public sealed interface MeltanoFacts extends StepFacts {
    @JsonTypeName("create-meltano-table")
    record CreateTable() implements MeltanoFacts {}

    /** Both sides of the change are in the state history, under its ID. */
    @JsonTypeName("write-states")
    record WriteStates(
            String schema,
            String table,
            @JsonProperty(required = true) UUID change) implements MeltanoFacts {}

    sealed interface LockChange extends MeltanoFacts {
        String schema();

        String table();

        List<LockRow> rows();
    }

    @JsonTypeName("delete-locks")
    record DeleteLocks(String schema, String table, List<LockRow> rows) implements LockChange {}

    @JsonTypeName("return-locks")
    record ReturnLocks(String schema, String table, List<LockRow> rows) implements LockChange {}

    record LockRow(String stateId, String lockId, Instant lockedAt) {}
}
