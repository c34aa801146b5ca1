package dev.steward.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for a condition. The limit only ends a test that would hang; it measures nothing. */
public final class Waiting {
    private Waiting() {}

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("steward.patience", 40)))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20));
    }
}
