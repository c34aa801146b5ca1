package dev.steward.journal;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How one feature takes back its journal entries.
 *
 * @param kinds of the steps that it has recorded
 * @param isTidying whether an entry only cleaned up after Steward, so that a plain undo passes over it
 */
public record Reversal(Set<String> kinds, Planner planner, Predicate<JournalEntry> isTidying) {
    public Reversal(Set<String> kinds, Planner planner) {
        this(kinds, planner, entry -> false);
    }

    @FunctionalInterface
    public interface Planner {
        /** Plans from what the server holds now. A note of level RISK names what has been written since. */
        Plan reverse(JournalEntry entry, Session session, Job job);
    }
}
