package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.rows.PartName;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A folder among a table's detached parts.
 *
 * @param table for an inner table, its materialized view
 * @param reason why the server has put it there, such as {@code broken}; empty if a user has detached it
 */
public record DetachedPart(TableName table, String name, String partition, String reason, String disk, long bytes) {
    static List<DetachedPart> all(@Nullable TableName table, Session session) {
        Sql query = Sql.of("""
                SELECT database, table, name, ifNull(partition_id, '') AS id, ifNull(reason, '') AS why, disk, toInt64(bytes_on_disk) AS size
                FROM system.detached_parts WHERE ? ORDER BY database, table, partition_id, min_block_number, name""", SystemTables.about(table));
        var views = new ViewNames(session);
        return session
                .list(
                        query,
                        row -> new DetachedPart(
                                row.table("table"),
                                row.string("name"),
                                row.string("id"),
                                row.string("why"),
                                row.string("disk"),
                                row.number("size")))
                .stream()
                .map(part -> new DetachedPart(
                        views.of(part.table), part.name, part.partition, part.reason, part.disk, part.bytes))
                .toList();
    }

    static boolean exists(TableName table, String name, Session session) {
        return all(table, session).stream().anyMatch(part -> part.name.equals(name));
    }

    /** The reason {@code covered-by-broken} is that of an intact part. */
    public boolean isBroken() {
        return reason.startsWith("broken") || name.startsWith("broken");
    }

    /** A sentence on why Steward never attaches it. Empty for a part that a user has detached. */
    public String whyNotAttachable() {
        if (isBroken()) {
            return "Part " + name + " is broken, and is never attached.";
        }
        if (!reason.isEmpty()) {
            return "The server itself has put part " + name + " aside as \"" + reason
                    + "\". Such a part may be incomplete, or repeat rows of the table.";
        }
        return PartName.parse(name).isEmpty()
                ? "The folder " + name + " does not have the name of a part. It may be a second copy of another part."
                : "";
    }
}
