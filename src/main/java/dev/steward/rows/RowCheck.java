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

/** Checks that a table has the rows that were sent to it. Background merges cannot affect these checks. */
public final class RowCheck {
    private RowCheck() {}

    /** This works for any engine, because the server counts the written rows before it merges anything. */
    public static void requireWritten(TableName table, long sent, long written) {
        if (written != sent) {
            throw new Failure(
                    "Steward sent " + Amounts.count(sent, "row") + " to " + table + ", but the server wrote "
                            + Amounts.number(written) + ".",
                    "Verify the backup, and look at the server's log.");
        }
    }

    /**
     * Compares the whole table with the backup. A table with a TTL is not compared, because the TTL may remove rows at
     * any moment.
     */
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
        RowChecksum checksum =
                RowChecksum.of(table, definition, expected.isPresent() ? hashed : List.of(), Sql.of(""), session);
        if (countable && checksum.rows() != SavedPartition.rowsIn(sent)) {
            return Optional.of(new Failure(
                    table + " has " + Amounts.count(checksum.rows(), "row") + ", and the backup has "
                            + Amounts.number(SavedPartition.rowsIn(sent)) + ".",
                    "Check that no row policy hides rows from this user, and restore again."));
        }
        return expected.isEmpty() || expected.getAsLong() == checksum.fingerprint()
                ? Optional.empty()
                : Optional.of(new Failure(
                        "The rows in " + table + " do not have the backup's fingerprint.",
                        Remedy.of(
                                "The cause may only be that this server's version or time zone differs from the original server's. To find out, restore under another name without the checksum, and look at the rows.",
                                Action.NO_FINGERPRINT)));
    }
}
