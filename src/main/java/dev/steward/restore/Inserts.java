package dev.steward.restore;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.HashSet;

/** The inserts that are on their way into a table that has just been swapped out. Each keeps writing to the table that it began with. */
final class Inserts {
    private static final Duration POLL = Duration.ofMillis(200);

    private Inserts() {}

    /** Asynchronous inserts wait in a queue, and some have been acknowledged already. */
    static void flushQueue(Session session) {
        try {
            session.patiently().execute(Sql.of("SYSTEM FLUSH ASYNC INSERT QUEUE"));
        } catch (ServerFailure failure) {
            // The server has no such queue, or this user may not flush it.
            if (!ServerFailure.is(failure, ServerFailure.Kind.MISSING_GRANT, ServerFailure.Kind.SYNTAX)
                    && !failure.detail().contains("not initialized")) {
                throw failure;
            }
        }
    }

    /** Returns once none of them can write to it any more. The table is then attached, and no merge is under way in it. */
    static void awaitEnd(TableName old, String cluster, Session session) {
        session.job().describe("Waiting for the inserts that are under way");
        flushQueue(session);
        Located found = Located.required(old, session);
        found.attach(cluster, session);
        // A replicated table that is being detached refuses the inserts that it has begun.
        if (!found.canBeDetached() || TableEngine.of(found.definition()).family() != TableEngine.Family.PLAIN) {
            awaitAllRunning(session);
        }
        if (found.canBeDetached()) {
            session.patiently().preferring(Statements.SETTINGS).execute(found.detaching(cluster));
            Located.required(old, session).attach(cluster, session);
        }
    }

    /** Any insert may lead to the table, through a view or a Distributed table. */
    private static void awaitAllRunning(Session session) {
        Sql query = Sql.of("SELECT query_id FROM system.processes WHERE query_kind IN ('Insert', 'AsyncInsertFlush')");
        var running = new HashSet<>(session.list(query, Row::firstString));
        while (!running.isEmpty()) {
            session.job().sleep(POLL);
            running.retainAll(session.list(query, Row::firstString));
        }
    }
}
