package dev.steward.serverside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A BACKUP or RESTORE that a server knows of. It forgets them when it restarts.
 *
 * @param place where the backup is, without credentials
 * @param bytesDone only a restore counts them
 */
public record Operation(
        String id,
        boolean restore,
        Status status,
        String place,
        Instant startedAt,
        long bytesDone,
        long bytes,
        String error) {
    private static final Duration POLL = Duration.ofMillis(200);

    public enum Status {
        RUNNING,
        DONE,
        FAILED,
        CANCELLED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Newest first, whoever started them. */
    public static List<Operation> all(Session session) {
        return where(
                Sql.of("NOT (endsWith(id, ?) AND toString(status) = 'RESTORED')", RestoreStep.DEFINITIONS), session);
    }

    public static Operation named(String id, Session session) {
        return find(id, session)
                .orElseThrow(
                        () -> new Failure(
                                "The server knows no backup or restore " + id + ".",
                                "It forgets them when it restarts, and each node knows only its own. A table that was being restored is among those set aside."));
    }

    /** Waits for its end. Cancelling the job cancels it on the server. */
    public static Operation watch(String id, Session session) {
        Job job = session.job();
        try {
            long total = -1;
            for (Operation now = named(id, session); ; now = named(id, session)) {
                if (now.status != Status.RUNNING) {
                    return now;
                }
                if (total != now.total()) {
                    total = now.total();
                    job.begin(now.title(), total, Progress.Unit.BYTES);
                }
                job.advanceTo(now.bytesDone);
                job.sleep(POLL);
            }
        } catch (Cancelled cancelled) {
            if (!canBeKilled(session)) {
                throw new Cancelled("The server goes on with " + id + ": before 24.2, ClickHouse cannot stop it.");
            }
            session.uncancellable().execute(killing(id));
            throw new Cancelled("The server was told to stop " + id + ".");
        }
    }

    static Optional<Operation> find(String id, Session session) {
        return where(Sql.of("id = ?", id), session).stream().findFirst();
    }

    /** It takes {@code system.backups.query_id}. */
    static boolean canBeKilled(Session session) {
        return session.server().info().isAtLeast(24, 2);
    }

    static Sql killing(String id) {
        return Sql.of("KILL QUERY WHERE query_id IN (SELECT query_id FROM system.backups WHERE id = ?) SYNC", id);
    }

    public String title() {
        return (restore ? "Restore from " : "Backup to ") + place;
    }

    /** 0 where there is nothing to measure its progress against. */
    public long total() {
        return restore ? bytes : 0;
    }

    public Operation requireDone() {
        if (status != Status.DONE) {
            throw new Failure(
                    title()
                            + (status == Status.RUNNING
                                    ? " is still running."
                                    : status == Status.FAILED ? " has failed." : " was cancelled."),
                    restore
                            ? "No live table was touched. What the server had built is among the tables set aside."
                            : "",
                    error);
        }
        return this;
    }

    private static List<Operation> where(Sql condition, Session session) {
        Sql query = Sql.of("""
                SELECT id, name, toString(status) AS state, error, toDateTime(start_time) AS started, toInt64(bytes_read) AS done, toInt64(total_size) AS size
                FROM system.backups WHERE ? ORDER BY start_time DESC""", condition);
        return session.list(query, row -> {
            String state = row.string("state");
            Status status = state.endsWith("FAILED")
                    ? Status.FAILED
                    : state.endsWith("CANCELLED")
                            ? Status.CANCELLED
                            : state.endsWith("ED") ? Status.DONE : Status.RUNNING;
            return new Operation(
                    row.string("id"),
                    state.startsWith("RESTOR"),
                    status,
                    Secrets.masked(row.string("name")),
                    row.instant("started"),
                    row.number("done"),
                    row.number("size"),
                    Secrets.masked(row.string("error").lines().findFirst().orElse("")));
        });
    }
}
