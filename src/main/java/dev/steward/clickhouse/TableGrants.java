package dev.steward.clickhouse;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashMap;
import java.util.Map;

/** Checks grants on many tables. A grant on a whole database takes one request, however many of its tables need it. */
public final class TableGrants {
    private final Session session;
    private final Map<Sql, Boolean> lacking = new HashMap<>();

    public TableGrants(Session session) {
        this.session = session;
    }

    /** Refuses unless the user has privileges such as {@code SELECT, INSERT} on the table. */
    public void require(String privileges, TableName table) {
        if (lacking.computeIfAbsent(Sql.of(privileges + " ON ?.*", Sql.name(table.database())), session::lacksGrant)) {
            session.requireGrant(Sql.of(privileges + " ON ?", table));
        }
    }
}
