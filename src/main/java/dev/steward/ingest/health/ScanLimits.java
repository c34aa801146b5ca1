package dev.steward.ingest.health;

import dev.steward.failure.BadInput;
import dev.steward.ingest.table.CdcTable;
import dev.steward.text.Amounts;

/**
 * How much of the server a scan may use.
 *
 * @param memory in bytes, for all of one table's queries together
 * @param exactRows in a table with more rows, only a sample of the keys is counted
 * @param rangeRows about how many rows one query groups
 */
public record ScanLimits(long memory, long exactRows, long rangeRows) {

    public static final ScanLimits DEFAULT = new ScanLimits(2_000_000_000L, 1_000_000_000L, 1_000_000);

    /** How many tables are scanned side by side. */
    public static final int TABLES_AT_ONCE = 2;

    private static final long LEAST_MEMORY = 10_000_000;

    public ScanLimits {
        if (memory < LEAST_MEMORY || exactRows < 1) {
            throw new BadInput(
                    "A scan needs at least " + Amounts.bytes(LEAST_MEMORY)
                            + " of memory, and a row limit of at least 1.",
                    "Raise the limit, or use the default.");
        }
    }

    /** Returns n, where the scan counts one key in n. */
    public long sampling(CdcTable table) {
        long rows = table.size().rows();
        // An estimate samples about a tenth as many rows as the largest exact count.
        return rows <= exactRows ? 1 : rows / Math.max(1, exactRows / 10);
    }

    /** Describes the cost of checking the table, in a sentence. */
    public String costOf(CdcTable table) {
        return "A check reads " + Amounts.count(table.size().rows(), "row") + ", about "
                + Amounts.bytes(table.size().scanned()) + " on disk, and uses at most " + Amounts.bytes(memory)
                + " of the server's memory."
                + (sampling(table) > 1 ? " For a table of this size, the result is an estimate." : "");
    }
}
