package dev.steward.meltano.lock;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.meltano.StateTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Undoes the clearing of locks, and also undoes putting them back. */
public final class LockUndo {
    /** A lock with less time left could expire before it is read back. */
    private static final Duration WORTH_RETURNING = Duration.ofSeconds(10);

    private LockUndo() {}

    public static Reversal reversal() {
        return new Reversal(
                MeltanoFacts.LockChange.class::isInstance, LockUndo::reverse, LockUndo::clearedOnlyStewards);
    }

    /** The privilege on the lock table that undoing this step needs. */
    public static String privilegeToReverse(MeltanoFacts.LockChange step) {
        return step instanceof MeltanoFacts.ReturnLocks ? "ALTER DELETE" : "INSERT";
    }

    /** After a crash, Steward's own locks are cleared so that the interrupted change can be undone. */
    private static boolean clearedOnlyStewards(JournalEntry entry) {
        return entry.steps().isEmpty()
                || entry.hasOnly(step -> step instanceof MeltanoFacts.DeleteLocks cleared
                        && cleared.rows().stream().allMatch(row -> row.lockId().startsWith(WriteLock.PREFIX)));
    }

    private static Plan reverse(JournalEntry entry, Session session, Job job) {
        MeltanoFacts.LockChange step =
                entry.factsOf(MeltanoFacts.LockChange.class).findFirst().orElseThrow();
        var tables = new StateTables(step.schema(), step.table());
        List<Lock> recorded = LockRows.fromFacts(step.rows(), session.now());
        if (step instanceof MeltanoFacts.ReturnLocks) {
            Set<Lock.Key> keys = recorded.stream().map(Lock::key).collect(toSet());
            return LockClearing.plan(session.server(), tables, lock -> keys.contains(lock.key()), true, job);
        }
        List<Lock> present = new Locks(session, tables).list();
        Set<Lock.Key> presentKeys = present.stream().map(Lock::key).collect(toSet());
        List<Lock> missing = recorded.stream()
                .filter(lock ->
                        !presentKeys.contains(lock.key()) && lock.timeToExpiry().compareTo(WORTH_RETURNING) > 0)
                .toList();
        if (missing.isEmpty()) {
            Note none = Note.info(
                    "The locks would have expired by now, or are still there, so there is nothing to put back.");
            return new Plan(entry.title(), session.serverId(), List.of(), List.of(none));
        }
        var notes = new ArrayList<>(
                List.of(Note.warning("A lock that is put back blocks state writes again until it expires.")));
        Set<String> ids = missing.stream().map(Lock::stateId).collect(toSet());
        present.stream()
                .filter(lock -> ids.contains(lock.stateId()) && lock.status() == LockStatus.ACTIVE)
                .findFirst()
                .ifPresent(lock -> notes.add(
                        Note.risk(lock.stateId() + " was locked by another writer after its lock was cleared.")));
        return new Plan(entry.title(), session.serverId(), List.of(new ReturnLocks(tables, missing)), notes);
    }
}
