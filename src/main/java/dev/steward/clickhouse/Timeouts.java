package dev.steward.clickhouse;

import java.time.Duration;

/**
 * How long to wait for a server. The driver's own default is for ever.
 *
 * @param connect for the TCP connection
 * @param firstAnswer for the query that proves a new connection
 * @param answer for any later reply to begin or to go on
 */
public record Timeouts(Duration connect, Duration firstAnswer, Duration answer) {
    static final Duration WHOLE_TABLE = Duration.ofDays(1);

    public static final Timeouts DEFAULT =
            new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(20), Duration.ofMinutes(2));

    /** How long a stream of rows may stand still. */
    Duration silence() {
        return answer.multipliedBy(5);
    }
}
