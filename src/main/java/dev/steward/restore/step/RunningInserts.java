package dev.steward.restore.step;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The inserts that are on their way into a table that has just been swapped out. Each keeps writing to the table that it began with. */
public final class RunningInserts {
    private static final Duration POLL = Duration.ofMillis(200);

    /** An insert that ends within this time has written one block, and is only waiting for its acknowledgement. */
    private static final Duration BRIEF = Duration.ofSeconds(1);

    /** Finds the name after INSERT INTO, as it was written. */
    public static final String TARGET = "(?i)INSERT\\s+INTO\\s+(?:TABLE\\s+)?((?:`[^`]*`|\"[^\"]*\"|[^\\s(])+)";

    private record Running(String id, boolean slow, String target) {
        /** The name may lack its database. */
        boolean mayWriteTo(TableName table) {
            List<Token> name = Tokenizer.significant(target);
            return name.size() == 1
                    ? name.get(0).value().equals(table.table())
                    : TableName.at(name, 0)
                            .filter(other -> !other.equals(table))
                            .isEmpty();
        }
    }

    private RunningInserts() {}

    /** Asynchronous inserts wait in a queue, and some have been acknowledged already. */
    public static void flushQueue(Session session) {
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

    /**
     * Refuses while an insert into the table has stored some of its rows and not all. Those could not be told from the old rows,
     * so they would leave the table although the insert is acknowledged later.
     */
    static void requireNoneHalfStored(FoundTable live, Session own) {
        TableName table = live.name();
        Session session = own.preferring(Replicas.ANY_NODES);
        Sql query = Sql.of(
                """
SELECT query_id, elapsed >= ? / 1000 AS slow, extract(query, ?) AS target FROM ?
WHERE query_kind = 'Insert' AND ProfileEvents['MergeTreeDataWriterRows'] > 0""",
                BRIEF.toMillis(),
                TARGET,
                Replicas.processesOfPeers(live, session).orElse(Sql.of("system.processes")));
        Function<Row, Running> reading =
                row -> new Running(row.string("query_id"), row.number("slow") > 0, row.string("target"));
        List<Running> running = session.list(query, reading);
        if (running.isEmpty()) {
            return;
        }
        Set<TableName> entrances = new Dependents(session, Set.of()).leadingTo(table);
        Set<String> ids = running.stream()
                .filter(insert -> entrances.stream().anyMatch(insert::mayWriteTo))
                .map(Running::id)
                .collect(toSet());
        for (; running.stream().anyMatch(insert -> ids.contains(insert.id)); running = session.list(query, reading)) {
            for (Running insert : running) {
                if (insert.slow && ids.contains(insert.id)) {
                    throw new Refusal(
                            "An insert into " + table + " is under way, and has stored part of its rows (query "
                                    + insert.id + "). The restore would take that part out of the table.",
                            Remedy.of(
                                    "Nothing was changed. Wait until the insert has ended, or accept the risk.",
                                    Action.ACCEPT_LOSS));
                }
            }
            session.job().pause();
        }
    }

    /** Returns once none of them can write to it any more. The table is then attached, and no merge is under way in it. */
    public static void awaitEnd(TableName old, OnCluster cluster, Session session) {
        session.job().describe("Waiting for the inserts that are under way");
        flushQueue(session);
        FoundTable found = FoundTable.required(old, session);
        found.attach(cluster, session);
        // A replicated table that is being detached refuses the inserts that it has begun.
        if (!found.canBeDetached() || TableEngine.of(found.definition()).family() != TableEngine.Family.PLAIN) {
            awaitAllRunning(session);
        }
        if (found.canBeDetached()) {
            session.patiently().preferring(StatementsStep.SETTINGS).execute(found.detaching(cluster));
            FoundTable.required(old, session).attach(cluster, session);
        }
    }

    /** Any insert may lead to the table, through a view or a Distributed table. */
    private static void awaitAllRunning(Session session) {
        Sql query = Sql.of("SELECT query_id FROM system.processes WHERE query_kind IN ('Insert', 'AsyncInsertFlush')");
        var running = new HashSet<>(session.strings(query));
        while (!running.isEmpty()) {
            session.job().sleep(POLL);
            running.retainAll(session.strings(query));
        }
    }
}
