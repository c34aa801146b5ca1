package dev.steward.meltano;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/** Reads Meltano's state table. */
public final class States {
    private final Session session;
    private final TableName table;

    public States(Session session, StateTables tables) {
        this.session = session;
        this.table = tables.states();
    }

    /** By ID, in one query. No contents are parsed, so a bad row hides nothing. */
    public List<StateSummary> list() {
        Sql query = Sql.of("""
                SELECT state_id, updated_at, toInt64(length(ifNull(completed_state, '')) + length(ifNull(partial_state, ''))) AS bytes
                FROM ? FINAL ORDER BY state_id""", table);
        return MissingTables.guard(
                table,
                () -> session.list(
                        query,
                        row -> new StateSummary(
                                row.string("state_id"), row.instant("updated_at"), row.number("bytes"))));
    }

    public void checkReadable() {
        Sql query = Sql.of("SELECT state_id, partial_state, completed_state, updated_at FROM ? LIMIT 0", table);
        MissingTables.guard(table, () -> session.list(query, row -> true));
    }

    public StoredState get(String stateId) {
        Sql query = Sql.of(
                "SELECT completed_state, partial_state, updated_at FROM ? FINAL WHERE state_id = ?", table, stateId);
        return MissingTables.guard(
                        table,
                        () -> session.first(
                                query,
                                row -> new StoredState(
                                        stateId,
                                        row.stringOrNull("completed_state"),
                                        row.stringOrNull("partial_state"),
                                        row.instant("updated_at"))))
                .orElseThrow(() -> new Failure(
                        "There is no state " + stateId + " in " + table + ".",
                        "IDs are case-sensitive; list the states to find it."));
    }
}
