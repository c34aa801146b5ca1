package dev.steward.meltano.lock;

import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A row of the lock table.
 *
 * @param age by the server's clock, when the row was read
 */
public record Lock(String stateId, String lockId, Instant lockedAt, Duration age) {
    public LockStatus status() {
        return LockStatus.at(age);
    }

    public String meaning() {
        return age.isNegative()
                ? "It is dated in the future, and blocks every state write for this ID until 5 minutes after that date."
                : status().meaning();
    }

    public Duration timeToExpiry() {
        return status() == LockStatus.STALE ? Duration.ZERO : LockStatus.STALE_AFTER.minus(age);
    }

    /** For example "45 s", or "3 min ahead" for a lock dated in the future. */
    public String ageInWords() {
        return Times.span(age) + (age.isNegative() ? " ahead" : "");
    }

    public String expiryInWords() {
        return status() == LockStatus.STALE ? "expired" : Times.span(timeToExpiry());
    }

    /** Says whether this lock wins among the locks on its state. The text is empty if there is no other lock. */
    public String standingAmong(List<Lock> all) {
        List<String> rivals = all.stream()
                .filter(lock -> lock.stateId.equals(stateId))
                .map(Lock::lockId)
                .sorted()
                .toList();
        return rivals.size() < 2
                ? ""
                : rivals.size() + " writers contend for the lock on this state. The smallest lock ID wins, and "
                        + (rivals.get(0).equals(lockId) ? "this lock has it." : "another lock has it.");
    }

    /** Identifies the row across readings. It includes the time, because a writer that retries keeps its lock ID. */
    public Key key() {
        return new Key(stateId, lockId, lockedAt.getEpochSecond());
    }

    public record Key(String stateId, String lockId, long lockedAt) {}
}
