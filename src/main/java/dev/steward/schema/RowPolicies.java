package dev.steward.schema;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** The row policies of a server. */
public record RowPolicies(List<Policy> all) {
    /**
     * One policy.
     *
     * @param on a table, or a database with an empty table name
     * @param rule its filter, and the users and roles that it applies to
     */
    public record Policy(String name, TableName on, String rule) {}

    /** Returns empty if the user may not read the policies. */
    public static Optional<RowPolicies> read(Session session) {
        Sql query = Sql.of("""
                SELECT short_name, database, table,
                    toString((select_filter, is_restrictive, apply_to_all, arraySort(apply_to_list), arraySort(apply_to_except))) AS rule
                FROM system.row_policies""");
        return ServerFailure.unlessDenied(() -> new RowPolicies(session.list(
                query, row -> new Policy(row.string("short_name"), row.table("table"), row.string("rule")))));
    }

    /** Includes the policies for every user, because a server may hide all rows from users that no policy names. */
    public List<Policy> on(TableName table) {
        return all.stream()
                .filter(policy -> policy.on.equals(table) || policy.on.equals(new TableName(table.database(), "")))
                .toList();
    }

    /** The names of the original's policies that have no equivalent on the copy. */
    public List<String> lackedBy(TableName copy, TableName original) {
        List<String> rules = on(copy).stream().map(Policy::rule).toList();
        return on(original).stream()
                .filter(policy -> !rules.contains(policy.rule))
                .map(Policy::name)
                .toList();
    }
}
