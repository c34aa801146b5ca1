package dev.steward.meltano;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * Where Meltano keeps state. The schema is a database, and does not depend on the database that the connection names.
 */
public record StateTables(String schema, String table) {
    public static final StateTables DEFAULT = new StateTables("meltano", "state");

    /** A write must be visible when it returns, and must not be dropped as a duplicate of an earlier write. */
    public static final Map<String, String> WRITE_SETTINGS =
            Map.of("async_insert", "0", "insert_deduplicate", "0", "lightweight_deletes_sync", "2");

    static final List<String> STATE_COLUMNS = List.of("state_id", "partial_state", "completed_state", "updated_at");

    private static final int LOCK_TTL_SECONDS = 300;

    public TableName states() {
        return new TableName(schema, table);
    }

    public TableName locks() {
        return new TableName(schema, table + "_lock");
    }

    /** The statements that create both tables exactly as Meltano would. */
    public List<Sql> definitions() {
        return List.of(
                Sql.of("CREATE DATABASE IF NOT EXISTS ?", Sql.name(schema)),
                Sql.of("""
                        CREATE TABLE IF NOT EXISTS ?
                        (state_id String, partial_state Nullable(String), completed_state Nullable(String), updated_at DateTime64(3) DEFAULT now64(3))
                        ENGINE = ReplacingMergeTree(updated_at) ORDER BY state_id""", states()),
                Sql.of("""
                        CREATE TABLE IF NOT EXISTS ?
                        (state_id String, lock_id String, locked_at DateTime DEFAULT now())
                        ENGINE = ReplacingMergeTree(locked_at) ORDER BY state_id TTL locked_at + INTERVAL ? SECOND""", locks(), LOCK_TTL_SECONDS));
    }
}
