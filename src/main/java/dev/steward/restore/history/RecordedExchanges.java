package dev.steward.restore.history;

import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.RowFacts;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.stream.Stream;

/** What the journal says of the swaps at one name aside. Any entry counts: a finish or a repeat goes on under the same name. */
public final class RecordedExchanges {
    private RecordedExchanges() {}

    /** A swap is marked as begun in the journal before it runs. Without that mark, the table under the name aside cannot hold anything of the user's. */
    public static boolean mayHaveBegun(TableName aside, List<JournalEntry> entries) {
        return at(aside, entries).anyMatch(swap -> swap.hasBegun() && swap.status() != StepRecord.Status.NOT_DONE);
    }

    /** An entry that cannot be read may be the one that began it. */
    public static boolean mayHaveBegun(TableName aside, Journal.Contents journal) {
        return !journal.unreadable().isEmpty() || mayHaveBegun(aside, journal.entries());
    }

    public static boolean haveHappened(TableName aside, List<JournalEntry> entries) {
        return at(aside, entries)
                .anyMatch(
                        swap -> swap.status() == StepRecord.Status.DONE || swap.status() == StepRecord.Status.DIFFERS);
    }

    private static Stream<StepRecord> at(TableName aside, List<JournalEntry> entries) {
        return entries.stream()
                .flatMap(entry -> entry.steps().stream())
                .filter(step ->
                        step.facts() instanceof RowFacts.Swap && step.facts().usesAside(aside));
    }
}
