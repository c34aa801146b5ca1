package dev.steward.meltano;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Follows the lock protocol observed from Meltano's ClickHouse backend, with its waits. */
record MeltanoWriter(Session session, StateTables tables) {
    private static final Duration SECOND = Duration.ofSeconds(1);

    void withLock(String stateId, Runnable write) {
        String lockId = UUID.randomUUID().toString();
        while (!tryLock(stateId, lockId)) {
            Job.unwatched().sleep(SECOND);
        }
        try {
            write.run();
        } finally {
            release(stateId, lockId);
        }
    }

    private boolean tryLock(String stateId, String lockId) {
        if (session.first(Sql.of("SELECT 1 FROM ? FINAL WHERE state_id = ?", tables.locks(), stateId), row -> true)
                .isPresent()) {
            return false;
        }
        session.preferring(StateTables.WRITE_SETTINGS)
                .execute(Sql.of("INSERT INTO ? (state_id, lock_id) VALUES (?, ?)", tables.locks(), stateId, lockId));
        Job.unwatched().sleep(SECOND);
        boolean won = session.first(
                        Sql.of(
                                "SELECT lock_id FROM ? WHERE state_id = ? ORDER BY lock_id LIMIT 1",
                                tables.locks(),
                                stateId),
                        row -> row.string("lock_id"))
                .equals(Optional.of(lockId));
        if (!won) {
            release(stateId, lockId);
        }
        return won;
    }

    /** Meltano deletes once. This repeats, as a row that a lost delete leaves would block the test for five minutes. */
    private void release(String stateId, String lockId) {
        Sql own = Sql.of("FROM ? WHERE state_id = ? AND lock_id = ?", tables.locks(), stateId, lockId);
        do {
            session.execute(Sql.of("DELETE ?", own));
        } while (session.first(Sql.of("SELECT 1 ?", own), row -> true).isPresent());
    }
}
