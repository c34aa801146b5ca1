package dev.steward.serverside;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.text.LowerCaseWord;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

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
        Instant endedAt,
        long bytesDone,
        long bytes,
        String error) {
    /** How the ID of an operation ends that restores the definition of a table before its rows. */
    static final String DEFINITIONS = "-definitions";

    /** How the ID of an operation ends that prepares another, and is meant to fail. */
    static final String PROBE = "-probe";

    /** How often a question is put to a load balancer, so that each node gets it. */
    private static final int ROUND_OF_NODES = 20;

    private static final Duration POLL = Duration.ofMillis(200);

    public enum Status implements LowerCaseWord {
        RUNNING,
        DONE,
        FAILED,
        CANCELLED
    }

    /** Newest first, whoever started them. */
    public static List<Operation> all(Session session) {
        String condition = "NOT (endsWith(id, ?) AND toString(status) = 'RESTORED') AND NOT endsWith(id, ?)";
        return where(Sql.of(condition, DEFINITIONS, PROBE), false, session);
    }

    public static Operation named(String id, Session session) {
        return find(id, session)
                .orElseThrow(
                        () -> new Failure(
                                "The server knows no backup or restore " + id + ".",
                                "A server forgets its backups and restores when it restarts, and each node knows only its own. If a table was being restored, it is listed among the set-aside tables."));
    }

    /** Waits for its end. Cancelling the job cancels it on the server. */
    public static Operation watch(String id, Session session) {
        Job job = session.job();
        var total = new AtomicLong(-1);
        return watch(id, session, now -> {
            if (total.getAndSet(now.total()) != now.total()) {
                job.begin(now.title(), now.total(), Progress.Unit.BYTES);
            }
            job.advanceTo(now.bytesDone);
        });
    }

    static Operation watch(String id, Session session, Consumer<Operation> whileRunning) {
        try {
            for (Operation now = named(id, session); ; now = named(id, session)) {
                if (now.status != Status.RUNNING) {
                    return now;
                }
                whileRunning.accept(now);
                session.job().sleep(POLL);
            }
        } catch (Cancelled cancelled) {
            throw stopped(id, session);
        }
    }

    static String newId() {
        return "steward-" + UUID.randomUUID().toString().substring(0, 13);
    }

    /** Stops the operation if the server can. The result says whether it could. */
    static Cancelled stopped(String id, Session session) {
        if (!canBeKilled(session)) {
            return new Cancelled("The server goes on with " + id + ": before 24.2, ClickHouse cannot stop it.");
        }
        kill(id, session.uncancellable());
        return new Cancelled("The server was told to stop " + id + ".");
    }

    static void kill(String id, Session session) {
        int sent = 0;
        do {
            session.execute(killing(id, session.cloudNodes()));
        } while (session.server().isCloud() && ++sent < ROUND_OF_NODES && named(id, session).status == Status.RUNNING);
    }

    /** On Cloud, the node that has it may not have been asked, so not finding it proves nothing. */
    static boolean hasStarted(String id, Session session) {
        boolean found = find(id, session).isPresent();
        if (!found && session.server().isCloud()) {
            throw new Failure(
                    "No node that Steward reached knows " + id + ", but another may be working on it.",
                    Remedy.of(
                            "Look for it among the server's backups and restores before you start it again.",
                            Action.SHOW_OPERATIONS));
        }
        return found;
    }

    static Optional<Operation> find(String id, Session session) {
        return where(Sql.of("id = ?", id), true, session).stream().findFirst();
    }

    /** The latest of the operations that have prepared this one. */
    static Optional<Operation> lastProbeOf(String id, Session session) {
        return where(Sql.of("startsWith(id, ?) AND endsWith(id, ?)", id, PROBE), false, session).stream()
                .max(Comparator.comparing((Operation probe) -> probe.status == Status.RUNNING)
                        .thenComparing(Operation::endedAt));
    }

    /** That needs the column {@code system.backups.query_id}. */
    static boolean canBeKilled(Session session) {
        return session.server().info().isAtLeast(24, 2);
    }

    static void requireVisible(Session session) {
        session.requireGrant(Sql.of("SELECT ON system.backups"));
    }

    static Sql killing(String id, OnCluster nodes) {
        return Sql.of(
                "KILL QUERY? WHERE query_id IN (SELECT query_id FROM system.backups WHERE id = ?) SYNC", nodes, id);
    }

    public String title() {
        return (restore ? "Restore from " : "Backup to ") + place;
    }

    /** 0 where there is nothing to measure its progress against. */
    public long total() {
        return restore ? bytes : 0;
    }

    public Operation requireDone() {
        if (restore && error.contains("already contains some data")) {
            throw new Failure(
                    title() + " has failed, because a table got rows before the server had restored its own.",
                    "Undo this restore, which sets those rows aside. Then restore again while nothing inserts, or save the backup's folder as a repository, so that Steward can restore it under inserts.",
                    error);
        }
        if (status != Status.DONE) {
            String outcome = status == Status.RUNNING
                    ? "is still running"
                    : status == Status.FAILED ? "has failed" : "was cancelled";
            throw new Failure(
                    title() + " " + outcome + ".",
                    restore
                            ? "No live table has been changed. A partly restored table is listed among the set-aside tables. To clear away a partly restored database, undo the restore."
                            : "",
                    error);
        }
        return this;
    }

    /** Each node knows only its own, and on Cloud any node may answer. */
    private static List<Operation> where(Sql condition, boolean oneIsEnough, Session session) {
        if (!session.server().isCloud()) {
            return read(Sql.of("system.backups"), condition, session);
        }
        try {
            return read(
                    Sql.of("clusterAllReplicas(default, system.backups)"),
                    condition,
                    session.preferring(Map.of("skip_unavailable_shards", "1")));
        } catch (ServerFailure notAllowed) {
            if (notAllowed.isOfConnection()) {
                throw notAllowed;
            }
        }
        var found = new HashMap<String, Operation>();
        for (int asked = 0; asked < ROUND_OF_NODES && (found.isEmpty() || !oneIsEnough); asked++) {
            read(Sql.of("system.backups"), condition, session).forEach(operation -> found.put(operation.id, operation));
        }
        return found.values().stream()
                .sorted(Comparator.comparing(Operation::startedAt).reversed())
                .toList();
    }

    private static List<Operation> read(Sql table, Sql condition, Session session) {
        Sql query = Sql.of("""
                SELECT id, name, toString(status) AS state, error, toDateTime(start_time) AS started, toDateTime(end_time) AS ended, toInt64(bytes_read) AS done, toInt64(total_size) AS size
                FROM ? WHERE ? ORDER BY start_time DESC""", table, condition);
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
                    row.instant("ended"),
                    row.number("done"),
                    row.number("size"),
                    Secrets.masked(
                            row.string("error").lines().findFirst().orElse("").replaceFirst(",? Stack trace .*", "")));
        });
    }
}
