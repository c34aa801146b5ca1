package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
import java.util.Optional;
import java.util.UUID;

/**
 * What the journal keeps of a step, so that its work can be found again and undone. Each kind of step is one record.
 *
 * <p>A record's type name and its components are the stored format. They hold no secret. Text that is not known is empty.
 */
public sealed interface StepFacts
        permits AccountFacts, ActivityFacts, CdcFacts, DeletionFacts, MeltanoFacts, RestoreFacts, ServerSideFacts {
    /** A step that always works with a table under a name aside. */
    interface WithAside {
        SwapNames names();
    }

    default String kind() {
        return getClass().getAnnotation(JsonTypeName.class).value();
    }

    /** The two names, if the step works with a table under a name aside. */
    default Optional<SwapNames> swapNames() {
        return this instanceof WithAside step ? Optional.of(step.names()) : Optional.empty();
    }

    /** What the step may have left under the name aside. */
    default Optional<LeftAside> leftAside() {
        return Optional.empty();
    }

    /** The name aside under which there is no table once the step is done. */
    default Optional<TableName> vacatedName() {
        return Optional.empty();
    }

    /** The ID of the work tables that belong to the step's change. */
    default Optional<UUID> workId() {
        return Optional.empty();
    }

    default boolean usesAside(TableName aside) {
        return swapNames().filter(names -> names.aside().equals(aside)).isPresent();
    }
}
