package dev.steward.ingest.health;

import dev.steward.failure.BadInput;
import dev.steward.ingest.table.CdcTable;
import dev.steward.text.Amounts;

/**
 * How much of the server a scan may take.
 *
 * @param memory in bytes, for all of one table's queries together
 * @param exactRows beyond so many rows, a share of the keys is counted and the rest estimated
 * @param sliceRows about how many rows one query groups
 */
public record ScanLimits(long memory, long exactRows, long sliceRows) {

    public static final ScanLimits DEFAULT = new ScanLimits(2_000_000_000L, 1_000_000_000L, 1_000_000);

    /** How many tables are scanned side by side. */
    public static final int TABLES_AT_ONCE = 2;

    private static final long LEAST_MEMORY = 10_000_000;

    public ScanLimits {
        if (memory < LEAST_MEMORY || exactRows < 1) {
            throw new BadInput(
                    "A scan needs at least " + Amounts.bytes(LEAST_MEMORY) + " of memory, and one row to count.",
                    "Raise the limit, or leave it out.");
        }
    }

    /** One key in so many is counted. */
    public long sampling(CdcTable table) {
        long rows = table.size().rows();
        // An estimate takes no more rows than a tenth of the largest exact count.
        return rows <= exactRows ? 1 : rows / Math.max(1, exactRows / 10);
    }

    /** What checking the table will take, as a sentence. */
    public String costOf(CdcTable table) {
        return "A check reads " + Amounts.count(table.size().rows(), "row") + ", about "
                + Amounts.bytes(table.size().scanned()) + " on disk, in at most " + Amounts.bytes(memory)
                + " of the server's memory." + (sampling(table) > 1 ? " At this size it gives an estimate." : "");
    }
}
