package dev.steward.restore.plan;

import dev.steward.clickhouse.Session;
import dev.steward.restore.step.WorkDatabase;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.Optional;

/** A row policy belongs to a table's name. Where its rows lie attached under another name, something else must keep readers out. */
public final class RowPolicyExposure {
    private RowPolicyExposure() {}

    /** Says how a table that is staged or set aside would be exposed. Empty if it would not. */
    public static Optional<String> of(SwapNames names, Definition table, Session session) {
        boolean beside = !names.aside().database().equals(AsideNames.DATABASE);
        if (table.kind() != ObjectKind.TABLE
                || !Rows.areIn(table)
                || (!beside && new FoundTable(names.aside(), table, true).canBeDetached())
                || !hasPolicies(names.name(), RowPolicies.read(session))
                || (!beside && WorkDatabase.canDenyReading(session))) {
            return Optional.empty();
        }
        return Optional.of(names.name() + " has row policies, and they would not apply to "
                + (beside
                        ? "the staged table, which has to lie in the same database."
                        : "the table that is set aside. It keeps its rows in memory, so Steward cannot detach it."));
    }

    /** Says how a set-aside table would be exposed while it is open. Empty if it would not. */
    public static Optional<String> ofOpening(SwapNames table, Session session) {
        boolean shielded = table.aside().database().equals(AsideNames.DATABASE) && WorkDatabase.canDenyReading(session);
        return Optional.of(table.name() + " has row policies. While " + table.aside()
                        + " is open, each user with a grant on it can read all its rows.")
                .filter(any -> !shielded && hasPolicies(table.name(), RowPolicies.read(session)));
    }

    private static boolean hasPolicies(TableName table, Optional<RowPolicies> policies) {
        return policies.filter(known -> !known.on(table).isEmpty()).isPresent();
    }
}
