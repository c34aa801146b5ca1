package dev.steward.meltano.lock;

import dev.steward.clickhouse.Session;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.List;

/** Reads Meltano's lock table. */
public final class Locks {
    private final Session session;
    private final TableName table;

    public Locks(Session session, StateTables tables) {
        this.session = session;
        this.table = tables.locks();
    }

    /**
     * Reads every row, without FINAL. FINAL would show only the newest row of an ID, which may not be the lock's
     * holder.
     */
    public List<Lock> list() {
        Sql query = Sql.of("""
                SELECT DISTINCT state_id, lock_id, locked_at, toInt64(now()) - toInt64(locked_at) AS age
                FROM ? ORDER BY state_id, locked_at, lock_id""", table);
        return MissingTables.guard(
                session,
                table,
                () -> session.list(
                        query,
                        row -> new Lock(
                                row.string("state_id"),
                                row.string("lock_id"),
                                row.instant("locked_at"),
                                Duration.ofSeconds(row.number("age")))));
    }
}
