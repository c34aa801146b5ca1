package dev.steward.journal;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.facts.StepFacts;
import java.util.function.Predicate;

/**
 * How one feature takes back its journal entries.
 *
 * @param handles whether a step is of a kind that the feature can undo
 * @param isHousekeeping whether an entry only cleaned up after Steward, so that a plain undo passes over it
 */
public record Reversal(Predicate<StepFacts> handles, Planner planner, Predicate<JournalEntry> isHousekeeping) {
    public Reversal(Class<? extends StepFacts> kind, Planner planner) {
        this(kind::isInstance, planner, entry -> false);
    }

    @FunctionalInterface
    public interface Planner {
        /** Plans from what the server holds now. A note of level RISK names what has been written since. */
        Plan reverse(JournalEntry entry, Session session, Job job);
    }
}
