package dev.steward.meltano.lock;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.util.List;

/** Reads Meltano's lock table. */
public record Locks(Session session, StateTables tables) {

    /**
     * Reads every row, without FINAL. FINAL would show only the newest row of an ID, which may not be the lock's
     * holder.
     */
    public List<Lock> list() {
        Sql query = Sql.of("""
                SELECT DISTINCT state_id, lock_id, locked_at, toInt64(now()) - toInt64(locked_at) AS age
                FROM ? ORDER BY state_id, locked_at, lock_id""", tables.locks());
        return MissingTables.guard(session, tables.locks(), () -> session.list(query, Locks::lockIn));
    }

    private static Lock lockIn(Row row) {
        Duration age = Duration.ofSeconds(row.number("age"));
        return new Lock(row.string("state_id"), row.string("lock_id"), row.instant("locked_at"), age);
    }
}
