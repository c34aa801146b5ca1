package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.util.List;

/** A disk of the server whose size is known. Object storage has none. */
public record Disk(String name, long freeBytes, long totalBytes) {
    private static final int NEARLY_FULL_PERCENT = 90;

    static List<Disk> all(Session session) {
        Sql query = Sql.of("""
                SELECT name, toInt64(free_space) AS free, toInt64(total_space) AS total FROM system.disks
                WHERE total_space > 0 AND total_space < bitShiftLeft(toUInt64(1), 62) ORDER BY name""");
        return session.list(query, row -> new Disk(row.string("name"), row.number("free"), row.number("total")));
    }

    public int percentUsed() {
        return (int) (100.0 * (totalBytes - freeBytes) / totalBytes);
    }

    public boolean isNearlyFull() {
        return percentUsed() >= NEARLY_FULL_PERCENT;
    }
}
