package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Steps that make staged rows live. The name aside is that of the staged table. A {@code signature} is that of the live table's rows afterwards, and shows whether it has been written to since. */
public sealed interface RowFacts extends RestoreFacts, StepFacts.WithAside {

    @JsonTypeName("publish")
    record Publish(
            @JsonUnwrapped SwapNames names,
            @Nullable UUID uuid,
            @JsonProperty("mark") String signature) implements RowFacts {
        @Override
        public Optional<TableName> vacatedName() {
            return Optional.of(names.aside());
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.setAside(names.name(), uuid, names.cluster());
        }
    }

    /**
     * Adds the staged rows to those of a live table.
     *
     * @param uuid of the object that gets the rows
     * @param appending false if that object has just been created for them
     */
    @JsonTypeName("move-rows")
    record MoveRows(
            @JsonUnwrapped SwapNames names,
            @Nullable UUID uuid,
            boolean appending,
            @JsonProperty(required = true) UUID work,
            List<String> partitions,
            @JsonProperty("mark") String signature)
            implements RowFacts {
        @Override
        public Optional<TableName> vacatedName() {
            return Optional.of(names.aside());
        }

        @Override
        public Optional<UUID> workId() {
            return Optional.of(work);
        }

        @Override
        public void undo(Undoer undoer) {
            if (appending) {
                undoer.revertAppend(this);
            }
        }
    }

    /** The staged rows take the place of live ones. */
    sealed interface Replacing extends RowFacts {
        ReplacementFacts replacement();

        @Override
        default SwapNames names() {
            return replacement().names();
        }

        @Override
        default Optional<LeftAside> leftAside() {
            return LeftAside.of(names(), replacement().outgoing(), replacement().incoming());
        }

        @Override
        default Optional<UUID> workId() {
            return Optional.of(replacement().work());
        }

        @Override
        default void undo(Undoer undoer) {
            undoer.revertReplacement(this);
        }
    }

    @JsonTypeName("swap")
    record Swap(
            @JsonUnwrapped ReplacementFacts replacement,
            LateRows lateRows,
            @JsonProperty("mark") String signature) implements Replacing {}

    /** With no partitions, it replaces all that the table has. */
    @JsonTypeName("replace-partitions")
    record ReplacePartitions(@JsonUnwrapped ReplacementFacts replacement, List<String> partitions)
            implements Replacing {
        @Override
        public Optional<TableName> vacatedName() {
            return Optional.of(names().aside());
        }
    }

    /** What a swap does about the rows that are inserted during the work. Steward 0.1.0 could only notice them. */
    enum LateRows {
        CARRIED,
        NONE,
        STRANDED
    }
}
