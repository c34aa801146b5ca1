package dev.steward.clickhouse;

import dev.steward.profile.ConnectionSettings;
import java.time.Duration;

/**
 * How long to wait for a server.
 *
 * @param connect for the TCP connection
 * @param firstAnswer for the first query of a new connection
 * @param answer for any later reply to begin or to continue
 */
public record Timeouts(Duration connect, Duration firstAnswer, Duration answer) {
    static final Duration WHOLE_TABLE = Duration.ofDays(1);

    public static final Timeouts DEFAULT =
            new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(20), Duration.ofMinutes(2));

    /** A ClickHouse Cloud service that was idle takes a minute or two to wake, whichever request wakes it. */
    private static final Timeouts WAKING =
            new Timeouts(Duration.ofSeconds(30), Duration.ofMinutes(3), Duration.ofMinutes(3));

    public static Timeouts of(ConnectionSettings settings) {
        return settings.isCloud() ? WAKING : DEFAULT;
    }

    /** How long a stream of rows may stand still. */
    Duration silence() {
        return answer.multipliedBy(5);
    }
}
