package dev.steward.journal;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;

/** Keeps other writers away while a plan is checked, recorded, applied and read back. */
@FunctionalInterface
public interface Guard {
    Guard NONE = (session, job) -> () -> {};

    /**
     * Holds nothing if it fails.
     *
     * @return what lets the others in again
     */
    Runnable acquire(Session session, Job job);
}
