package dev.steward.ingest.remedy;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.TableName;
import dev.steward.table.HiddenRows;
import dev.steward.text.Amounts;
import java.util.List;

/**
 * A row policy belongs to a table's name, so it does not follow the rows into a copy.
 *
 * @param copies the table that gets the rows, and the materialized view, which reads that table as its creator
 */
record CopyPolicies(TableName source, List<TableName> copies) {

    /** Refuses if the copy would lack rows, or show rows that a policy hides. */
    void require(Session session) {
        if (new LiveSchema(session)
                .object(source)
                .filter(live -> HiddenRows.mayBeIn(live.name(), true, session))
                .isPresent()) {
            String user = session.server().info().user();
            throw new Refusal(
                    "A row policy hides rows of " + source + " from user " + user + ". The view would lack them.",
                    "Connect as a user who can read all its rows.");
        }
        RowPolicies policies = RowPolicies.read(session)
                .orElseThrow(() -> new Refusal(
                        "This user may not read system.row_policies, so the view might show rows that a policy hides.",
                        "Ask an administrator for: GRANT SELECT ON system.row_policies"));
        for (TableName copy : copies) {
            List<String> lacking = policies.lackedBy(copy, source);
            if (!lacking.isEmpty()) {
                throw new Refusal(
                        source + " has row policies that " + copy + " lacks: " + Amounts.some(lacking)
                                + ". The users whom these policies restrict could read every row there.",
                        "First create the same policies on these names, which need not exist yet: "
                                + Amounts.some(copies) + ".");
            }
        }
    }
}
