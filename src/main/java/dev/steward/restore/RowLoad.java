package dev.steward.restore;

import dev.steward.extract.RowSource;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a restore brings with one object.
 *
 * @param storage the definition of a table that can hold them
 * @param applied the pending mutations that are applied to them once they are loaded
 * @param identity alike wherever the same rows are restored in the same way
 * @param mayHavePeers whether it is a lost replica, under its old Keeper path
 * @param liveRows how many the live table has where these go
 * @param resumed what an earlier run has built for them
 */
record RowLoad(
        RowSource source,
        List<SavedPartition> slices,
        Mode mode,
        Definition storage,
        List<PendingMutation> applied,
        String identity,
        boolean mayHavePeers,
        long liveRows,
        @Nullable RecordedLoad resumed) {
    enum Mode {
        /** The table will have these rows and no others. */
        WHOLE,
        /** They take the place of the same partitions in the live table. */
        PARTITIONS,
        APPEND
    }

    List<String> partitions() {
        return slices.stream().map(SavedPartition::partition).toList();
    }

    RowLoad resuming(@Nullable RecordedLoad staging) {
        return new RowLoad(source, slices, mode, storage, applied, identity, mayHavePeers, liveRows, staging);
    }

    /** With what an earlier run has found out of data parts by reading them. */
    RowLoad countedAs(Map<String, SavedPartition> loaded) {
        return new RowLoad(
                source,
                slices.stream()
                        .map(slice -> loaded.getOrDefault(slice.partition(), slice))
                        .toList(),
                mode,
                storage,
                applied,
                identity,
                mayHavePeers,
                liveRows,
                resumed);
    }
}
