package dev.steward.ingest.health;

/**
 * The row counts of a table or a partition. Each row is current, a tombstone, waiting or stranded.
 *
 * @param waiting rows that have a newer version in their own partition
 * @param stranded rows that are the newest in their partition, and have a newer version in another
 * @param tombstones keys whose newest version is a delete
 * @param crossPartitionKeys keys that are in several partitions, each counted where its newest version is
 */
public record RowCounts(long rows, long waiting, long stranded, long tombstones, long crossPartitionKeys) {

    static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0);

    public long duplicates() {
        return waiting + stranded;
    }

    public long keys() {
        return Math.max(0, rows - duplicates());
    }

    public long current() {
        return Math.max(0, keys() - tombstones);
    }

    RowCounts plus(RowCounts other) {
        return new RowCounts(
                rows + other.rows,
                waiting + other.waiting,
                stranded + other.stranded,
                tombstones + other.tombstones,
                crossPartitionKeys + other.crossPartitionKeys);
    }

    /** Scales sampled counts up to an estimate. The total number of rows is always exact, so it is not scaled. */
    RowCounts scaled(long sampling) {
        long scaledWaiting = Math.min(rows, waiting * sampling);
        long scaledStranded = Math.min(rows - scaledWaiting, stranded * sampling);
        long keys = rows - scaledWaiting - scaledStranded;
        return new RowCounts(
                rows,
                scaledWaiting,
                scaledStranded,
                Math.min(keys, tombstones * sampling),
                Math.min(keys, crossPartitionKeys * sampling));
    }
}
