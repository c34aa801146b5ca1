package dev.steward.meltano;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.function.Supplier;

/** The server has no table of Meltano's where the settings say. */
public final class MissingTables extends Failure {
    private final List<StateTables> candidates;

    private MissingTables(String problem, List<StateTables> candidates) {
        super(problem, remedyGiven(candidates));
        this.candidates = candidates;
    }

    /** Runs a query on one of Meltano's tables, and words the table's absence for someone who expected it. */
    public static <T> T guard(Session session, TableName table, Supplier<T> query) {
        try {
            return query.get();
        } catch (ServerFailure failure) {
            throw switch (failure.kind()) {
                case UNKNOWN_DATABASE, UNKNOWN_TABLE ->
                    new MissingTables("This server has no Meltano table " + table + ".", search(session, table));
                case UNKNOWN_COLUMN ->
                    new MissingTables(table + " does not have the columns of Meltano's table.", search(session, table));
                default -> failure;
            };
        }
    }

    /** The other tables on the server that have the shape of Meltano's. */
    public List<StateTables> candidates() {
        return candidates;
    }

    /** Databases that stand for other systems are not asked. */
    private static List<StateTables> search(Session session, TableName missing) {
        Sql query = Sql.of(
                """
                SELECT database, table FROM system.columns
                WHERE database IN (SELECT name FROM system.databases WHERE engine IN ?) AND name IN ?
                GROUP BY database, table HAVING count() = ? ORDER BY database, table""",
                List.of("Atomic", "Ordinary", "Replicated", "Shared", "Overlay"),
                StateTables.STATE_COLUMNS,
                StateTables.STATE_COLUMNS.size());
        try {
            return session.list(query, row -> new StateTables(row.string("database"), row.string("table"))).stream()
                    .filter(tables -> !tables.locks().equals(missing))
                    .toList();
        } catch (ServerFailure onlyAHint) {
            return List.of();
        }
    }

    private static Remedy remedyGiven(List<StateTables> candidates) {
        String where =
                "Meltano keeps its tables in the database that its schema setting names, not in that of the URI. ";
        if (candidates.isEmpty()) {
            return Remedy.of(
                    where
                            + "It creates them on first use, and so can Steward. If yours are elsewhere, name them in the connection.",
                    Action.CREATE_STATE_TABLES,
                    Action.NAME_STATE_TABLES);
        }
        String names = candidates.stream()
                .limit(10)
                .map(tables -> tables.states().toString())
                .collect(joining(", "));
        return Remedy.of(
                where + "These tables have the right columns: " + names + ". Name one of them in the connection.",
                Action.NAME_STATE_TABLES);
    }
}
