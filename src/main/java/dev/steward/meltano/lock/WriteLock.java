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

/** Takes Meltano's lock on any number of IDs at once, in a way that its own writers respect. */
public final class WriteLock implements Guard {
    /** Sorts below every UUID, so each Meltano contender that sees it gives way. */
    static final String PREFIX = "!steward ";

    /** How long Meltano waits between inserting its candidate and deciding. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    private static final int RELEASE_ATTEMPTS = 5;

    private final StateTables tables;
    private final Set<String> stateIds;

    public WriteLock(StateTables tables, Set<String> stateIds) {
        this.tables = tables;
        this.stateIds = stateIds;
    }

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
            // At random, or two contenders that both withdrew would meet again.
            job.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(50, 500)));
        }
        return () -> release(session, lockId);
    }

    /** The locks on these IDs that would keep a writer waiting for minutes. */
    public Optional<Refusal> obstacle(Session session) {
        return obstacleAmong(rows(session));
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
        obstacleAmong(others).ifPresent(Failure::raise);
        if (!others.isEmpty()) {
            job.describe("Waiting for the writer of " + others.get(0).stateId());
            return false;
        }
        boolean held = false;
        try {
            session.preferring(StateTables.WRITE_SETTINGS).execute(insert);
            // Any slower, and a contender that came in between may have decided without seeing this candidate.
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

    /** The lock ID is this attempt's own, so it finds exactly its rows. */
    private void release(Session session, String lockId) {
        Session lasting = session.uncancellable().preferring(StateTables.WRITE_SETTINGS);
        Sql remaining = Sql.of("SELECT 1 FROM ? WHERE lock_id = ? LIMIT 1", tables.locks(), lockId);
        String detail = "";
        for (int attempt = 0; attempt < RELEASE_ATTEMPTS; attempt++) {
            try {
                lasting.execute(deletion(lockId));
                if (lasting.first(remaining, row -> true).isEmpty()) {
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
                Remedy.of("Clear it on the Locks screen.", Action.CLEAR_LOCKS),
                detail.strip());
    }

    private Sql deletion(String lockId) {
        return Sql.of("DELETE FROM ? WHERE lock_id = ?", tables.locks(), lockId);
    }

    /** Stale rows keep nobody out, Meltano included. */
    private List<Lock> rows(Session session) {
        return new Locks(session, tables)
                .list().stream()
                        .filter(lock -> stateIds.contains(lock.stateId()) && lock.status() != LockStatus.STALE)
                        .toList();
    }

    private static Optional<Refusal> obstacleAmong(List<Lock> locks) {
        return locks.stream()
                .filter(lock -> lock.status() == LockStatus.BLOCKING)
                .findFirst()
                .map(lock -> new Refusal(
                        "A lock blocks " + lock.stateId() + " for another " + Times.span(lock.timeToExpiry()) + ".",
                        Remedy.of("Clear it first, on the Locks screen.", Action.CLEAR_LOCKS)));
    }
}
