package dev.steward.journal;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import java.util.Set;

/**
 * How one feature takes back its journal entries.
 *
 * @param kinds of the steps that it has recorded
 */
public record Reversal(Set<String> kinds, Planner planner) {
    @FunctionalInterface
    public interface Planner {
        /** Plans from what the server holds now. A note of level RISK names what has been written since. */
        Plan reverse(JournalEntry entry, Session session, Job job);
    }
}
