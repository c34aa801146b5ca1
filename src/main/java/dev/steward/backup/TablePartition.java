package dev.steward.backup;

/** One partition of one table. */
record TablePartition(TableReader table, String partition) {

    /** A partition keeps its ID when it moves, and only between tables with the same columns. */
    boolean mayMoveTo(TablePartition other) {
        return table != other.table && partition.equals(other.partition) && table.canShareParts(other.table);
    }
}
