package dev.steward.meltano.lock;

import dev.steward.text.LowerCaseWord;
import java.time.Duration;

/** What a lock's age says about it. Meltano holds a lock for one state write, which takes about a second. */
public enum LockStatus implements LowerCaseWord {
    ACTIVE("A writer probably holds it right now, and will release it within seconds."),
    BLOCKING(
            "Its writer has almost certainly stopped. Until the lock is cleared or expires, state writes for this ID fail, and a run may exit 0 without saving its state."),
    STALE("It blocks nothing. The next writer removes it.");

    /** How long Meltano waits for a lock before it gives up. */
    public static final Duration ACTIVE_FOR = Duration.ofSeconds(30);

    public static final Duration STALE_AFTER = Duration.ofMinutes(5);

    private final String meaning;

    LockStatus(String meaning) {
        this.meaning = meaning;
    }

    /** A lock dated in the future has a negative age, and blocks until 300 s after that date. */
    public static LockStatus at(Duration age) {
        if (age.compareTo(STALE_AFTER) > 0) {
            return STALE;
        }
        return age.isNegative() || age.compareTo(ACTIVE_FOR) >= 0 ? BLOCKING : ACTIVE;
    }

    public String meaning() {
        return meaning;
    }
}
