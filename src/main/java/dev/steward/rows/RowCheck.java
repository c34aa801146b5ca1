package dev.steward.rows;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.schema.Definition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Whether a table has the rows that were sent to it. Each check is one that background merges cannot upset. */
public final class RowCheck {
    private RowCheck() {}

    /** For any engine: the server counts what it writes before it merges anything. */
    public static void requireWritten(TableName table, long sent, long written) {
        if (written != sent) {
            throw new Failure(
                    "Of " + Amounts.count(sent, "row") + " that were sent to " + table + ", the server wrote "
                            + Amounts.number(written) + ".",
                    "Verify the backup, and look at the server's log.");
        }
    }

    /** What is wrong with the table as a whole, if anything. A TTL may take rows away at any moment, so then nothing can be said. */
    public static Optional<Failure> faultOf(
            TableName table,
            Definition definition,
            List<String> hashed,
            Collection<SavedPartition> sent,
            Session session) {
        OptionalLong expected = hashed.isEmpty() ? OptionalLong.empty() : SavedPartition.fingerprintOf(sent);
        boolean countable = !Rows.areThinnedByMerges(definition);
        if (Ttls.anyIn(definition) || (!countable && expected.isEmpty())) {
            return Optional.empty();
        }
        RowChecksum census =
                RowChecksum.of(table, definition, expected.isPresent() ? hashed : List.of(), Sql.of(""), session);
        if (countable && census.rows() != SavedPartition.rowsIn(sent)) {
            return Optional.of(new Failure(
                    table + " has " + Amounts.count(census.rows(), "row") + ", and the backup has "
                            + Amounts.number(SavedPartition.rowsIn(sent)) + ".",
                    "Check that no row policy hides them from this user, and restore again."));
        }
        return expected.isEmpty() || expected.getAsLong() == census.fingerprint()
                ? Optional.empty()
                : Optional.of(new Failure(
                        "The rows in " + table + " do not have the backup's fingerprint.",
                        Remedy.of(
                                "If this server has another version or time zone than the backup's, that may be all. Restore under another name, skip the fingerprint, and look.",
                                Action.NO_FINGERPRINT)));
    }
}
