package dev.steward.ingest.health;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The times that the scans of one check share, each asked for once. It is safe to share between threads. */
final class ServerTimes {
    /** How far the Altinity sink had come at one moment. The position is null if it cannot be read. */
    record SinkPosition(@Nullable Instant position, Instant checkedAt) {}

    private @Nullable Instant serverTime;
    private long askedAt;
    private @Nullable SinkPosition sink;

    /** By the server's clock. */
    synchronized Instant now(Session session) {
        if (serverTime == null) {
            serverTime = session.now();
            askedAt = System.nanoTime();
        }
        return serverTime.plusNanos(System.nanoTime() - askedAt).truncatedTo(ChronoUnit.MILLIS);
    }

    /** The Altinity sink stores no time in its tables. It keeps one position for all of them. */
    synchronized SinkPosition sink(Session session) {
        if (sink == null) {
            sink = new SinkPosition(readSinkPosition(session), now(session));
        }
        return sink;
    }

    private static @Nullable Instant readSinkPosition(Session session) {
        Sql query = Sql.of(
                "SELECT max(JSONExtractInt(offset_val, 'ts_sec')) AS seconds FROM altinity_sink_connector.replica_source_info");
        try {
            long seconds = session.first(query, row -> row.number("seconds")).orElse(0L);
            return seconds > 0 ? Instant.ofEpochSecond(seconds) : null;
        } catch (ServerFailure failure) {
            return switch (failure.kind()) {
                case UNKNOWN_DATABASE, UNKNOWN_TABLE, UNKNOWN_COLUMN, MISSING_GRANT -> null;
                default -> throw failure;
            };
        }
    }
}
