package dev.steward.meltano;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Failure;
import dev.steward.sql.TableName;
import java.util.function.Supplier;

/** The server has no table of Meltano's where the settings say. */
public final class MissingTables extends Failure {
    private static final String REMEDY =
            "Meltano creates its tables on first use, in the database that its schema setting names, not the URI's. "
                    + "If yours are elsewhere, give that schema and table in the connection form, or with --state-schema and --state-table.";

    private MissingTables(String problem) {
        super(problem, REMEDY);
    }

    /** Runs a query on one of Meltano's tables, and words the table's absence for someone who expected it. */
    static <T> T guard(TableName table, Supplier<T> query) {
        try {
            return query.get();
        } catch (ServerFailure failure) {
            throw switch (failure.kind()) {
                case UNKNOWN_DATABASE, UNKNOWN_TABLE ->
                    new MissingTables("This server has no Meltano table " + table + ".");
                case UNKNOWN_COLUMN -> new MissingTables(table + " does not have the columns of Meltano's table.");
                default -> failure;
            };
        }
    }
}
