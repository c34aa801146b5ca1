package dev.steward.journal;

import dev.steward.failure.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a step was seen to have done.
 *
 * @param facts additions to the step's undo facts that only the server could give; a slash in a name leads into an object
 * @param shortfall how the result differs from the plan, if it does
 */
public record Effect(Map<String, String> facts, @Nullable Failure shortfall) {
    /** The fact that the user is told of a success. */
    public static final String REMARK = "remark";

    public static Effect asPlanned() {
        return new Effect(Map.of(), null);
    }
}
