package dev.steward.repair;

import java.util.List;

/**
 * The IDs of the partitions of which it is known why a key has gone from them.
 *
 * @param withoutDeletes nothing has been deleted from them since the earlier rows were read
 * @param withoutInserts no later insert can have cancelled one of their keys
 * @param tombstonesPurged whether a key that an insert has deleted may have left no trace
 */
record PartitionHistory(List<String> withoutDeletes, List<String> withoutInserts, boolean tombstonesPurged) {}
