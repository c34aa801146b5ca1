package dev.steward.backup;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Set;

/** Finds the tables of which a user may see only some rows. */
final class RowPolicies {
    private RowPolicies() {}

    /** A policy for anyone counts: by default it hides all rows from those whom no policy names. None where the user may not see them. */
    static Set<TableName> among(List<TableName> tables, Session session) {
        List<TableName> named = ServerFailure.unlessDenied(() -> session.list(
                        Sql.of("SELECT DISTINCT database, table FROM system.row_policies"),
                        row -> new TableName(row.string("database"), row.string("table"))))
                .orElse(List.of());
        return tables.stream()
                .filter(table -> named.contains(table) || named.contains(new TableName(table.database(), "")))
                .collect(toSet());
    }
}
