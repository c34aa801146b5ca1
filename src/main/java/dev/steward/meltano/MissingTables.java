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

/** Meltano's tables are not where the settings say they are. */
public final class MissingTables extends Failure {
    private final List<StateTables> candidates;

    private MissingTables(String problem, List<StateTables> candidates) {
        super(problem, remedyGiven(candidates));
        this.candidates = candidates;
    }

    /**
     * Runs a query on one of Meltano's tables. If the table is missing, the failure names other tables that look like
     * it.
     */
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

    /** The other tables on the server that have the columns of Meltano's state table. */
    public List<StateTables> candidates() {
        return candidates;
    }

    /** Skips databases that are proxies for other systems, so that the search does not contact those systems. */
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
                "Meltano keeps its tables in the database that its schema setting names, not in the database of the URI. ";
        if (candidates.isEmpty()) {
            return Remedy.of(
                    where
                            + "Meltano creates the tables on first use, or Steward can create them now. If your tables are in another place, name them in the connection.",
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
