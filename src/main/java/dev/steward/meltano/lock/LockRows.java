package dev.steward.meltano.lock;

import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Converts locks to SQL tuples, and to and from journal rows. */
final class LockRows {
    private LockRows() {}

    static Sql tuples(List<Lock> locks) {
        return Sql.join(
                ",\n    ",
                locks.stream()
                        .map(Lock::key)
                        .<List<?>>map(key -> List.of(key.stateId(), key.lockId(), key.lockedAt()))
                        .toList());
    }

    static List<MeltanoFacts.LockRow> toFacts(List<Lock> locks) {
        return locks.stream()
                .map(lock -> new MeltanoFacts.LockRow(lock.stateId(), lock.lockId(), lock.lockedAt()))
                .toList();
    }

    static List<Lock> fromFacts(List<MeltanoFacts.LockRow> rows, Instant now) {
        return rows.stream()
                .map(row ->
                        new Lock(row.stateId(), row.lockId(), row.lockedAt(), Duration.between(row.lockedAt(), now)))
                .toList();
    }
}
