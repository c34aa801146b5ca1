package dev.steward.sandbox;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.lock.Locks;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** One lock of each status. Locks age, so they are placed anew whenever the sandbox is opened. */
final class SampleLocks {
    private static final TableName TABLE = StateTables.DEFAULT.locks();
    private static final List<Sample> SAMPLES = List.of(
            new Sample(
                    "prod:tap-postgres-to-target-clickhouse",
                    "7c1f0b52-93de-4a6e-8f41-2d5b6c90e7a3",
                    Duration.ofSeconds(1)),
            new Sample(
                    "prod:tap-stripe-to-target-clickhouse",
                    "e40a6d17-5b28-4c93-b7f0-81c3a2d94f56",
                    Duration.ofSeconds(70)),
            new Sample(
                    "prod:tap-salesforce-to-target-clickhouse",
                    "2b98c4e1-0f67-4d35-a1c8-f6e7053b9d24",
                    Duration.ofMinutes(185)));

    private SampleLocks() {}

    /** For an engine that has just started. */
    static void placeAll(Session session) {
        unlessTableIsGone(() -> {
            // The table's TTL would remove the stale lock at once. This lasts until the engine stops.
            session.execute(Sql.of("SYSTEM STOP TTL MERGES ?", TABLE));
            place(session, SAMPLES);
        });
    }

    /** For an engine that is already running: a lock that the user has cleared there stays cleared. */
    static void renewAged(Session session) {
        unlessTableIsGone(() -> {
            List<Lock> present = new Locks(session, StateTables.DEFAULT).list();
            Predicate<Sample> hasAged = sample -> present.stream().anyMatch(sample::hasAgedInto);
            place(session, SAMPLES.stream().filter(hasAged).toList());
        });
    }

    private static void place(Session session, List<Sample> samples) {
        if (samples.isEmpty()) {
            return;
        }
        List<String> ids = samples.stream().map(Sample::lockId).toList();
        session.execute(Sql.of("DELETE FROM ? WHERE lock_id IN ?", TABLE, ids));
        List<Sql> rows = samples.stream()
                .map(sample -> Sql.of("(?, ?, now() - ?)", sample.stateId, sample.lockId, sample.age.toSeconds()))
                .toList();
        session.execute(Sql.of("INSERT INTO ? VALUES ?", TABLE, Sql.join(", ", rows)));
    }

    /** The sandbox must still open after the user has dropped the locks table. */
    private static void unlessTableIsGone(Runnable work) {
        try {
            work.run();
        } catch (Failure failure) {
            if (!(failure instanceof MissingTables)
                    && !ServerFailure.is(
                            failure, ServerFailure.Kind.UNKNOWN_TABLE, ServerFailure.Kind.UNKNOWN_DATABASE)) {
                throw failure;
            }
        }
    }

    private record Sample(String stateId, String lockId, Duration age) {
        /** Counts a lock as aged a little early, so that it still has its status when the user gets to see it. */
        boolean hasAgedInto(Lock lock) {
            return lock.lockId().equals(lockId) && LockStatus.at(lock.age().plusSeconds(10)) != LockStatus.at(age);
        }
    }
}
