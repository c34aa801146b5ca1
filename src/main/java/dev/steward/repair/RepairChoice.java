package dev.steward.repair;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which of the differing rows a repair takes, by their verdicts, and what the user is told of the others.
 *
 * @param missing those that are put back
 * @param changed those that get their earlier values
 */
record RepairChoice(List<Verdict> missing, long missingRows, List<Verdict> changed, List<Note> notes) {
    static RepairChoice of(RowDiff diff, RepairOptions options, Job job) {
        ComparedTable table = diff.table();
        RowCounts counts = diff.differingByPartition(job).values().stream().reduce(RowCounts.NONE, RowCounts::plus);
        boolean onlyColumns = diff.request().isOfColumns();
        boolean changing = options.withChanged() || onlyColumns;
        // Without a version column, the user may know that the newer values came from an UPDATE.
        boolean overwrites = changing && table.isReplacing() && !table.hasVersions();
        requirePossible(diff, counts, changing, options.acceptsLoss(), job);
        Predicate<Verdict> occurs = verdict -> counts.of(verdict) > 0;
        List<Verdict> missing = Stream.of(Verdict.MISSING, Verdict.AMBIGUOUS)
                .filter(occurs.and(any -> !onlyColumns))
                .toList();
        List<Verdict> changed = Stream.of(Verdict.CHANGED, Verdict.NEWER)
                .filter(occurs.and(verdict -> verdict == Verdict.CHANGED ? changing : overwrites))
                .toList();

        var notes = new ArrayList<Note>();
        for (Verdict verdict : Stream.of(Verdict.values()).filter(occurs).toList()) {
            String rows = Amounts.count(counts.of(verdict), "row");
            notes.add(
                    missing.contains(verdict) || changed.contains(verdict)
                            ? onTaken(verdict, rows, diff)
                            : Note.info(onLeft(verdict, rows, diff)));
        }
        if (missing.isEmpty() && changed.isEmpty()) {
            notes.add(0, Note.info(whyNothingChanges(diff, counts)));
        }
        if (!missing.isEmpty()) {
            notes.addAll(onAddedColumns(table));
        }
        if (leavesDroppedColumns(diff)) {
            notes.add(Note.info("These columns have been dropped since the backup, and do not come back: "
                            + Amounts.some(table.match().dropped()) + ".")
                    .with(Remedy.of("They need a repair of their own.", Action.DROPPED_COLUMNS)));
        }
        return new RepairChoice(missing, missing.stream().mapToLong(counts::of).sum(), changed, notes);
    }

    /** Both kinds together. */
    List<Verdict> verdicts() {
        return Stream.concat(missing.stream(), changed.stream()).toList();
    }

    boolean isEmpty() {
        return missing.isEmpty() && changed.isEmpty();
    }

    private static String whyNothingChanges(RowDiff diff, RowCounts counts) {
        TableName name = diff.table().name();
        boolean undelete = diff.request().isUndelete();
        if (leavesDroppedColumns(diff) || !counts.differing().keySet().stream().allMatch(Verdict.ADDED::equals)) {
            return (undelete ? "This undelete" : "This repair") + " changes nothing in " + name + ".";
        }
        if (!diff.request().where().isAll()) {
            return undelete
                    ? "No deleted row of " + name + " that is left to put back meets the condition."
                    : "No row that " + name + " has lost meets the condition.";
        }
        return undelete
                ? "No deleted row of " + name + " is left to put back. A merge removes such rows for good."
                : "There is nothing to repair in " + name + ".";
    }

    private static String onDeletedRowsOfLiveKeys(String rows, RowDiff diff) {
        return rows + " will stay deleted, because the table has another row with the same key ("
                + String.join(", ", diff.key()) + "). "
                + (diff.table().isFolding()
                        ? "Steward does not add to the values of a key, because the newer inserts may have replaced them."
                        : diff.table().isReplacing()
                                ? "That row would win."
                                : "If that key does not identify a row, name the columns that do.");
    }

    private static Note onTaken(Verdict verdict, String rows, RowDiff diff) {
        List<String> columns = diff.request().columns();
        return switch (verdict) {
            case MISSING -> Note.info(rows + " will be put back.");
            case AMBIGUOUS -> Note.risk(diff.ambiguity().risk(rows));
            case CHANGED ->
                Note.info(rows + " will get back the backup's values"
                        + (columns.isEmpty() ? "." : " of " + String.join(", ", columns) + "."));
            case NEWER ->
                Losses.note(diff.table().name()
                        + " has no version column, so Steward cannot tell an update from a newer insert. The live values of "
                        + rows + " would be overwritten.");
            case EXPIRED, ADDED -> throw new IllegalArgumentException("No repair takes rows that are " + verdict);
        };
    }

    private static String onLeft(Verdict verdict, String rows, RowDiff diff) {
        boolean undelete = diff.request().isUndelete();
        return switch (verdict) {
            case MISSING, AMBIGUOUS -> rows + " of the backup will stay missing, because only columns are repaired.";
            case CHANGED ->
                undelete
                        ? onDeletedRowsOfLiveKeys(rows, diff)
                        : "The table has other values for the key of " + rows + ". Those values stay.";
            case NEWER ->
                "Newer inserts have replaced or deleted " + rows
                        + " of the backup. The repair leaves those as they are.";
            case EXPIRED -> rows + " of the backup will stay out, because the table's TTL has expired for them.";
            case ADDED ->
                undelete
                        ? "The rows that the table has now stay, and so do those that are inserted during the work."
                        : rows
                                + " that the backup lacks will stay, and so will those that are inserted during the work.";
        };
    }

    private static boolean leavesDroppedColumns(RowDiff diff) {
        return !diff.request().isOfColumns() && !diff.table().match().dropped().isEmpty();
    }

    private static List<Note> onAddedColumns(ComparedTable table) {
        ColumnMatch match = table.match();
        if (match.added().isEmpty()) {
            return List.of();
        }
        return List.of(
                match.dropped().isEmpty()
                        ? Note.info("The rows that are put back get the defaults of the newer columns: "
                                + Amounts.some(match.added()) + ".")
                        : Losses.note("Since the backup, " + table.name() + " has lost the column "
                                + Amounts.some(match.dropped()) + " and gained " + Amounts.some(match.added())
                                + ". If that was a rename, the rows would come back without its values."));
    }

    private static void requirePossible(
            RowDiff diff, RowCounts counts, boolean changing, boolean acceptsLoss, Job job) {
        ComparedTable table = diff.table();
        boolean onlyColumns = diff.request().isOfColumns();
        if (counts.of(Verdict.AMBIGUOUS) > 0 && (onlyColumns ? !table.isMerged() : !acceptsLoss)) {
            throw diff.ambiguity().refusal(diff, counts.of(Verdict.AMBIGUOUS), job);
        }
        if (changing && counts.of(Verdict.CHANGED) > 0 && (table.isFolding() || !table.isInParts())) {
            throw new Refusal(
                    table.isFolding()
                            ? table.name() + " merges the rows of each key into one. "
                                    + Amounts.count(counts.of(Verdict.CHANGED), "key")
                                    + " have other values than in the backup, and Steward cannot tell a loss from the effect of newer inserts."
                            : "Steward can change rows only in a MergeTree table, and the engine of " + table.name()
                                    + " is " + table.definition().engine() + ".",
                    "Put back only what is missing altogether. Or use a restore to replace whole partitions, or to get the table under another name.");
        }
    }
}
