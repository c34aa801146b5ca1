package dev.steward.meltano.lock;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Guard;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import dev.steward.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Takes Meltano's lock on any number of state IDs at once, in a way that Meltano's writers respect. */
public record WriteLock(StateTables tables, Set<String> stateIds) implements Guard {
    /** Sorts before every UUID, so a Meltano writer that sees this lock gives way. */
    static final String PREFIX = "!steward ";

    /** How long Meltano waits after inserting its lock row before it decides who holds the lock. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    private static final int RELEASE_ATTEMPTS = 5;

    @Override
    public Runnable acquire(Session session, Job job) {
        job.begin("Taking Meltano's lock");
        String lockId = PREFIX + System.getProperty("user.name") + " " + UUID.randomUUID();
        requireRelease(session, lockId);
        Sql insert = Sql.of(
                "INSERT INTO ? (state_id, lock_id) VALUES ?",
                tables.locks(),
                Sql.join(",", stateIds.stream().map(id -> List.of(id, lockId)).toList()));
        long deadline = System.nanoTime() + LockStatus.ACTIVE_FOR.toNanos();
        while (!tryOnce(session, insert, lockId, job)) {
            if (System.nanoTime() - deadline > 0) {
                throw new Refusal(
                        "Meltano's lock could not be taken within 30 s: other writers kept it, or the server was too slow to take it safely.",
                        "Nothing was changed. Pause the pipeline, or change fewer states at once, and try again.");
            }
            // The wait is random, so that two writers that both withdrew do not collide again.
            job.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(50, 500)));
        }
        return () -> release(session, lockId);
    }

    /** Returns a refusal if a lock on one of these IDs would keep a writer waiting for minutes. */
    public Optional<Refusal> refusalIfBlocked(Session session) {
        return refusalIfBlockedBy(rows(session));
    }

    /** A lock that Steward could take and not release would block the pipeline. */
    private void requireRelease(Session session, String lockId) {
        session.requireGrant(Sql.of("INSERT ON ?", tables.locks()));
        session.requireGrant(Sql.of("ALTER DELETE ON ?", tables.locks()));
        if (!session.canCheckGrants()) {
            session.execute(deletion(lockId));
        }
    }

    private boolean tryOnce(Session session, Sql insert, String lockId, Job job) {
        long start = System.nanoTime();
        List<Lock> others = rows(session);
        refusalIfBlockedBy(others).ifPresent(Failure::raise);
        if (!others.isEmpty()) {
            job.describe("Waiting for the writer of " + others.get(0).stateId());
            return false;
        }
        boolean held = false;
        try {
            session.preferring(StateTables.WRITE_SETTINGS).execute(insert);
            // If the insert took longer, another writer may have taken the lock without seeing Steward's rows.
            if (System.nanoTime() - start < SETTLE.toNanos()) {
                job.sleep(SETTLE);
                List<Lock> candidates = rows(session);
                held = candidates.size() == stateIds.size()
                        && candidates.stream().allMatch(lock -> lock.lockId().equals(lockId));
            }
            return held;
        } finally {
            if (!held) {
                release(session, lockId);
            }
        }
    }

    /** No other writer uses this lock ID, so only Steward's rows are deleted. */
    private void release(Session session, String lockId) {
        Session lasting = session.uncancellable().preferring(StateTables.WRITE_SETTINGS);
        Sql remaining = Sql.of("SELECT 1 FROM ? WHERE lock_id = ? LIMIT 1", tables.locks(), lockId);
        String detail = "";
        for (int attempt = 0; attempt < RELEASE_ATTEMPTS; attempt++) {
            try {
                lasting.execute(deletion(lockId));
                if (!lasting.exists(remaining)) {
                    return;
                }
            } catch (ServerFailure failure) {
                detail = failure.problem() + " " + failure.detail();
                if (failure.kind() == ServerFailure.Kind.NO_ANSWER) {
                    break;
                }
            }
        }
        throw new Failure(
                "Steward could not release its lock, which blocks state writes for up to 5 minutes.",
                Remedy.of("Clear the lock, or wait until it expires.", Action.CLEAR_LOCKS),
                detail.strip());
    }

    private Sql deletion(String lockId) {
        return Sql.of("DELETE FROM ? WHERE lock_id = ?", tables.locks(), lockId);
    }

    /** Leaves out stale rows, which Meltano ignores too. */
    private List<Lock> rows(Session session) {
        return new Locks(session, tables)
                .list().stream()
                        .filter(lock -> stateIds.contains(lock.stateId()) && lock.status() != LockStatus.STALE)
                        .toList();
    }

    private static Optional<Refusal> refusalIfBlockedBy(List<Lock> locks) {
        return locks.stream()
                .filter(lock -> lock.status() == LockStatus.BLOCKING)
                .findFirst()
                .map(lock -> new Refusal(
                        "A lock blocks " + lock.stateId() + " for another " + Times.span(lock.timeToExpiry()) + ".",
                        Remedy.of("Clear the lock first, or wait until it expires.", Action.CLEAR_LOCKS)));
    }
}
