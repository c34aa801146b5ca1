package dev.steward.repair;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.text.Amounts;

/** What else may have become of a row that looks lost. Only the user can know. */
public enum Ambiguity {
    /** Its key has gained another row, so it may have been updated. */
    UPDATED,

    /** Newer inserts may have cancelled its key, or summed it to zero. */
    CANCELLED,

    /** A tombstone may have deleted its key, and may have been purged since. */
    PURGED,
    /** It is masked, and somebody may have inserted it again. */
    BACK_ALREADY;

    Refusal refusal(RowDiff diff, long rows, Job job) {
        ComparedTable table = diff.table();
        return switch (this) {
            case UPDATED ->
                new Refusal(
                        whyTheKeyFails(diff, job) + ", so Steward cannot tell what became of "
                                + Amounts.count(rows, "row")
                                + " of the backup. Each may have been updated, or deleted while another row of its key was inserted.",
                        diff.request().columns().isEmpty()
                                ? Remedy.of(
                                        "Name the columns that identify a row. Or have these rows put back, and accept that an updated row is then there in both forms.",
                                        Action.ROW_KEY,
                                        Action.ACCEPT_LOSS)
                                : Remedy.of("Name the columns that identify a row.", Action.ROW_KEY));
            case CANCELLED, PURGED ->
                new Refusal(
                        table.name() + " lacks " + Amounts.count(rows, "key")
                                + " of the backup, and Steward cannot tell why. Each may have been "
                                + (this == PURGED
                                        ? "lost, or deleted by a tombstone that has been purged since."
                                        : "deleted, or newer inserts may have cancelled it or summed it to zero."),
                        diff.request().where().isAll()
                                ? Remedy.of(
                                        "Give a condition that takes only the keys that were lost. Then accept that all keys which it takes come back.",
                                        Action.ROW_FILTER,
                                        Action.ACCEPT_LOSS)
                                : Remedy.of(
                                        "If your condition takes only keys that were lost, accept that they all come back.",
                                        Action.ACCEPT_LOSS));
            case BACK_ALREADY ->
                new Refusal(
                        Amounts.count(rows, "deleted row") + " of " + table.name()
                                + " may be back already, because the table has equal rows, or other rows with their keys. Steward cannot tell whether those have taken the place of the deleted rows.",
                        Remedy.of(
                                "If they have, name the columns that identify a row. If they have not, have the deleted rows put back beside them.",
                                Action.ROW_KEY,
                                Action.ACCEPT_LOSS));
        };
    }

    /** What the user accepts by having the rows put back. */
    String risk(String rows) {
        return rows
                + switch (this) {
                    case UPDATED ->
                        " will be put back beside other rows of the same key. A row that was updated, and not deleted, is then there in both forms.";
                    case CANCELLED ->
                        " will be put back, even those whose keys newer inserts have cancelled or summed to zero.";
                    case PURGED -> " will be put back, even those that a tombstone has deleted.";
                    case BACK_ALREADY ->
                        " will be put back beside equal rows, or rows of the same key. A row that was back already is then there twice.";
                };
    }

    private static String whyTheKeyFails(RowDiff diff, Job job) {
        ComparedTable table = diff.table();
        if (table.key().isEmpty()) {
            return table.name() + " has no sorting key";
        }
        // Equal copies of a row leave a key unique, but not one that a single row of the backup can be paired with.
        boolean moved = diff.differing().isUnique() && !diff.differing().hasAmbiguousCopies(diff.local(job));
        return "The key (" + String.join(", ", diff.key())
                + (moved ? ") has moved to other partitions of " : ") is not unique in ") + table.name();
    }
}
