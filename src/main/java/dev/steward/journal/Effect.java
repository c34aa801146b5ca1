package dev.steward.journal;

import dev.steward.failure.Failure;
import dev.steward.journal.facts.StepFacts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a step was seen to have done.
 *
 * @param facts the step's facts with what only the server could add; null if there is nothing to add
 * @param remark what the user is told of a success; usually empty
 * @param shortfall how the result differs from the plan, if it does
 */
public record Effect(
        @Nullable StepFacts facts, String remark, @Nullable Failure shortfall) {
    public static Effect asPlanned() {
        return new Effect(null, "", null);
    }

    /** The read-back of a step that either has had its whole effect, or none. */
    public static Optional<Effect> asPlannedIf(boolean done) {
        return done ? Optional.of(asPlanned()) : Optional.empty();
    }

    /** As planned, unless there is a shortfall. */
    public static Effect lacking(@Nullable Failure shortfall) {
        return new Effect(null, "", shortfall);
    }

    public static Effect of(StepFacts facts) {
        return new Effect(facts, "", null);
    }

    public Effect remarking(String sentences) {
        return new Effect(facts, sentences, shortfall);
    }
}
