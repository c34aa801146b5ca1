package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Killing mutations, and attaching detached parts. */
public sealed interface ActivityFacts extends StepFacts {
    @JsonTypeName("kill-mutation")
    record KillMutation(String database, String table, String mutation) implements ActivityFacts {}

    /** The server gives a part a new name when it attaches the part. That name is empty until it is known. */
    @JsonTypeName("attach-part")
    record AttachPart(
            String database, String table, @Nullable UUID uuid, String part, String attachedAs)
            implements ActivityFacts {}

    @JsonTypeName("detach-part")
    record DetachPart(
            String database, String table, @Nullable UUID uuid, String part) implements ActivityFacts {}
}
