package dev.steward.meltano;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/** Where Meltano keeps state. The schema is a database of its own, whatever database the connection names. */
public record StateTables(String schema, String table) {
    public static final StateTables DEFAULT = new StateTables("meltano", "state");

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
                        ENGINE = ReplacingMergeTree(locked_at) ORDER BY state_id TTL locked_at + INTERVAL ? SECOND""", locks(), LockStatus.STALE_AFTER.toSeconds()));
    }
}
