package dev.steward.meltano.lock;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.function.Predicate;

/** Plans the removal of locks. */
public final class LockClearing {
    private LockClearing() {}

    /**
     * Reads the locks again and plans to delete the chosen ones.
     *
     * @param force whether active locks may be deleted too
     */
    public static Plan plan(Server server, StateTables tables, Predicate<Lock> chosen, boolean force, Job job) {
        Session session = server.pinnedSession(job);
        List<Lock> locks =
                new Locks(session, tables).list().stream().filter(chosen).toList();
        if (locks.isEmpty()) {
            Note none = Note.info("No lock matches, so there is nothing to clear.");
            return new Plan("Clear no locks", session.serverId(), List.of(), List.of(none));
        }
        for (Lock lock : locks) {
            if (lock.status() == LockStatus.ACTIVE && !force) {
                throw new Refusal(
                        "The lock on " + lock.stateId() + " is only " + lock.ageInWords()
                                + " old, so a writer probably holds it.",
                        Remedy.of(
                                "Wait 30 seconds and look again. Clear the lock now only if you know that its writer has stopped.",
                                Action.FORCE));
            }
        }
        String title = locks.size() == 1
                ? "Clear the lock on " + locks.get(0).stateId()
                : "Clear " + Amounts.count(locks.size(), "lock");
        return new Plan(title, session.serverId(), List.of(new DeleteLocks(tables, locks)), notesOn(locks));
    }

    private static List<Note> notesOn(List<Lock> locks) {
        List<String> active = locks.stream()
                .filter(lock -> lock.status() == LockStatus.ACTIVE)
                .map(Lock::stateId)
                .toList();
        return locks.stream()
                .map(Lock::status)
                .distinct()
                .sorted()
                .map(status -> switch (status) {
                    case ACTIVE ->
                        Note.risk(
                                "The lock on " + Amounts.some(active)
                                        + " is active, so a writer probably holds it. Clearing the lock does not stop that writer, and a second writer could then write at the same time.");
                    case BLOCKING ->
                        Note.info(
                                "Once a blocking lock is gone, a waiting writer can continue within about 2 s. A state write that has already failed is not repeated.");
                    case STALE -> Note.info("A stale lock blocks nothing. Clearing it only removes the old row.");
                })
                .toList();
    }
}
