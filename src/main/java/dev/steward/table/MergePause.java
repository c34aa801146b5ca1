package dev.steward.table;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.Mutation;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Stops the merges of live tables for a few seconds, so that new rows stay in parts of their own. One statement stops
 * the merges, waits, and starts them again, so they resume even if Steward crashes. That needs ClickHouse 25.2 and the
 * grants. Otherwise nothing is stopped, and the parts show afterwards whether a merge interfered.
 */
public final class MergePause {
    private static final Duration LENGTH = Duration.ofSeconds(10);
    private static final Duration LEAST_TIME_LEFT = Duration.ofSeconds(3);
    private static final Map<String, String> IN_ORDER = Map.of("max_threads", "1", "max_execution_time", "0");

    private final Set<TableName> paused = new HashSet<>();
    private CompletableFuture<Void> timer = CompletableFuture.completedFuture(null);
    private String token = "";
    private long end;

    public static boolean isPossible(TableName table, Session session) {
        return session.server().info().isAtLeast(25, 2)
                && session.cannotHave(IN_ORDER).isEmpty()
                && !session.lacksGrant(Sql.of("SYSTEM MERGES ON ?", table))
                && !session.lacksGrant(Sql.of("SELECT ON system.processes"))
                && !session.lacksGrant(Sql.of("SELECT ON system.mutations"));
    }

    /**
     * SYSTEM STOP MERGES is also how a DBA holds a mutation back, and the server does not show that it was used. The
     * end of a pause would set such a mutation off, and so would attaching the table again.
     */
    public static void requireNoMutation(TableName table, Session session) {
        List<Mutation> unfinished = Mutation.unfinishedOn(table, session).orElse(List.of());
        if (!unfinished.isEmpty()) {
            throw new Refusal(
                    "Mutation " + unfinished.get(0).id() + " of " + table + " has not finished.",
                    "If the mutation is the accident, end it with KILL MUTATION. Otherwise wait until it is done. Then try again.");
        }
    }

    /**
     * When this returns, the merges stay stopped for at least a moment more. {@link #isPossible} must be true for each
     * table. It refuses a table that has an unfinished mutation.
     */
    public void start(Set<TableName> tables, Session session) {
        if (tables.isEmpty()
                || (paused.containsAll(tables)
                        && !timer.isDone()
                        && end - System.nanoTime() > LEAST_TIME_LEFT.toNanos())) {
            return;
        }
        forgetEndedPause();
        tables.stream().filter(table -> !paused.contains(table)).forEach(table -> requireNoMutation(table, session));
        stopTimer(session);
        paused.addAll(tables);
        token = UUID.randomUUID().toString();
        end = System.nanoTime() + LENGTH.toNanos();
        // KILL is the only statement allowed in PARALLEL WITH that can wait for a subquery. This KILL matches no query.
        Sql waiting = Sql.of(
                "KILL QUERY WHERE query_id = (SELECT concat(?, toString(sum(sleep(0.1)))) FROM numbers(?) SETTINGS max_block_size = 1)",
                token,
                LENGTH.toMillis() / 100);
        var parts = new ArrayList<Sql>();
        paused.forEach(table -> parts.add(Sql.of("SYSTEM STOP MERGES ?", table)));
        parts.add(waiting);
        paused.forEach(table -> parts.add(starting(table)));
        Sql statement = Sql.join(" PARALLEL WITH ", parts);
        Session own = session.server().session(Job.unwatched()).preferring(IN_ORDER);
        timer = Parallel.inBackground(() -> own.execute(statement));
        // Some versions list the KILL as a query of its own, and others count its sleep with the whole statement.
        Sql isWaiting =
                Sql.of("SELECT 1 FROM system.processes WHERE ProfileEvents['SleepFunctionCalls'] > 0 AND ?", isOwn());
        while (!timer.isDone() && !session.exists(isWaiting)) {
            session.job().throwIfCancelled();
        }
    }

    public void release(TableName table, Session session) {
        forgetEndedPause();
        if (paused.contains(table)) {
            session.uncancellable().execute(starting(table));
            paused.remove(table);
            if (paused.isEmpty()) {
                stopTimer(session);
            }
        }
    }

    public void releaseAll(Session session) {
        List.copyOf(paused).forEach(table -> release(table, session));
    }

    public static Sql starting(TableName table) {
        return Sql.of("SYSTEM START MERGES ?", table);
    }

    /** A pause that has run its time has started the merges. If they are stopped now, someone else has done that. */
    private void forgetEndedPause() {
        if (timer.isDone() && !timer.isCompletedExceptionally()) {
            paused.clear();
        }
    }

    /** Kills the waiting statement, so that it cannot restart the merges during a later pause. */
    private void stopTimer(Session session) {
        if (!timer.isDone()) {
            session.uncancellable().execute(Sql.of("KILL QUERY WHERE ? ASYNC", isOwn()));
            timer.exceptionally(killed -> null).join();
        }
    }

    /** The token is split in two, so that this query does not match itself. */
    private Sql isOwn() {
        return Sql.of("position(query, concat(?, ?)) > 0", token.substring(0, 8), token.substring(8));
    }
}
