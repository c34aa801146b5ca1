package dev.steward.restore.compare;

import dev.steward.journal.facts.LoadMode;
import dev.steward.schema.Definition;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.UUID;

/**
 * Rows that the server's own RESTORE has put into a staged table.
 *
 * @param work the ID of the work tables for putting them in place
 * @param hasSnapshot whether those have a snapshot of the live table from when the server began
 */
public record ServerRestoredRows(
        SwapNames names, Definition storage, long rows, long liveRows, UUID work, boolean hasSnapshot)
        implements IncomingRows {
    @Override
    public LoadMode mode() {
        return LoadMode.WHOLE;
    }

    @Override
    public List<String> partitions() {
        return List.of();
    }

    @Override
    public String inWords() {
        return Amounts.count(rows, "row");
    }
}
