package dev.steward.restore.compare;

import dev.steward.extract.RowSource;
import dev.steward.journal.Journal;
import dev.steward.journal.Ledger;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that Steward loads from a backup.
 *
 * @param applied the pending mutations that are applied to them once they are loaded
 * @param timeZone of the server that the backup was made of; empty if it is not known
 * @param identity the same wherever the same rows are restored in the same way
 * @param mayHavePeers whether the table is a lost replica, under its old Keeper path
 * @param ledger where the progress of loading them is recorded
 * @param resumed what an earlier run has staged for them
 */
public record RowLoad(
        RowSource source,
        List<SavedPartition> slices,
        LoadMode mode,
        Definition storage,
        List<PendingMutation> applied,
        String timeZone,
        String identity,
        boolean mayHavePeers,
        long liveRows,
        Ledger ledger,
        @Nullable Resumed resumed)
        implements IncomingRows {
    /** A staged table, and those of its partitions that are complete. */
    public record Resumed(RecordedLoad earlier, Map<String, SavedPartition> finished) {}

    @Override
    public List<String> partitions() {
        return slices.stream().map(SavedPartition::partition).toList();
    }

    @Override
    public String inWords() {
        return SavedPartition.sizeInWords(slices);
    }

    RowLoad resuming(Resumed staged, Journal journal) {
        Ledger own = journal.ledger(staged.earlier.facts().ledger());
        return new RowLoad(
                source, slices, mode, storage, applied, timeZone, identity, mayHavePeers, liveRows, own, staged);
    }

    /** With what an earlier run has found out about data parts by reading them. */
    RowLoad countedAs(Map<String, SavedPartition> loaded) {
        List<SavedPartition> counted = slices.stream()
                .map(slice -> loaded.getOrDefault(slice.partition(), slice))
                .toList();
        return new RowLoad(
                source, counted, mode, storage, applied, timeZone, identity, mayHavePeers, liveRows, ledger, resumed);
    }
}
