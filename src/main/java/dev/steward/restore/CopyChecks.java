package dev.steward.restore;

import dev.steward.clickhouse.Session;
import dev.steward.schema.References;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.UnknownCall;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;

/** What must hold for objects that are restored under other names. */
final class CopyChecks {
    /** How the server's own documentation names an argument that leads to a table. */
    private static final String TAKES_A_NAME = "(?i)[(, \\[\']\\w*(database|table|dict(ionary)?)(_name)?[,)\'\\]]";

    private CopyChecks() {}

    static void check(List<RestoreItem> copies, RestoreRequest request, LossChecks losses, Session session) {
        Optional<RowPolicies> policies =
                copies.stream().anyMatch(copy -> copy.target().isTable())
                        ? RowPolicies.read(session)
                        : Optional.empty();
        for (RestoreItem copy : copies) {
            losses.ofCopy(copy, request.backup().definitionOf(copy.source()));
            if (copy.target().isTable() && copy.owner() == null) {
                losses.ofPolicies(copy.source().table(), copy.target().table(), copy.load() != null, policies);
            }
        }
    }

    /** A call that still names the old database would read the original, and not the copy. */
    static void checkCalls(
            RestoreItem object, References original, Renaming renaming, LossChecks losses, Session session) {
        renaming.databases()
                .forEach((old, mapped) -> original.unknownCalls().stream()
                        .filter(call -> !old.equals(mapped)
                                && call.mayName(old)
                                && (call.isTable() || takesAName(call.function(), session)))
                        .map(UnknownCall::function)
                        .distinct()
                        .forEach(function -> losses.require(object.target() + " calls " + function
                                + " with an argument that may be the database " + old
                                + ". Steward does not know what that argument means and leaves it as it is, so the copy may use "
                                + old + " and not " + mapped + ".")));
    }

    private static boolean takesAName(String function, Session session) {
        return session.first(
                        Sql.of(
                                "SELECT 1 FROM system.functions WHERE name = ? AND match(syntax, ?)",
                                function,
                                TAKES_A_NAME),
                        row -> true)
                .isPresent();
    }
}
