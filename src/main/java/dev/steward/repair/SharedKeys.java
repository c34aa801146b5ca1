package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import java.util.List;

/**
 * Whether two different rows had one key before a lightweight DELETE. The visible rows cannot tell, because the DELETE may have left
 * only one row of each key. The constants go from no evidence to proof.
 */
enum SharedKeys {
    NONE,
    /** A key has two different rows, but the second may have been inserted after the first was deleted. */
    POSSIBLE,
    CERTAIN;

    /**
     * Goes by the names of the parts. A merge drops the masked rows, so the rows of one part were all visible together once. So were a
     * masked row and a visible row of an older part. A part that is newer than a masked part's latest mutation came after the DELETE.
     */
    static SharedKeys underTheMask(ComparedTable table, List<String> maskedPartitions, Session server) {
        if (maskedPartitions.isEmpty() || table.key().isEmpty() || table.keyIsChosen() || table.isMerged()) {
            return NONE;
        }
        // A DELETE that writes a patch part leaves no mutation in the name.
        Sql byPart = Sql.of(
                """
                SELECT ? AS steward_key, _part AS steward_part, _row_exists AS steward_visible, min(?) AS steward_least, max(?) AS steward_most,
                    toInt64(splitByChar('_', steward_part)[2]) AS steward_first, toInt64(splitByChar('_', steward_part)[3]) AS steward_last,
                    ifNull(toInt64OrNull(splitByChar('_', steward_part)[5]), toInt64(?)) AS steward_mutation
                FROM ?? GROUP BY steward_key, steward_part, steward_visible""",
                table.keyHash(),
                table.rowHash(),
                table.rowHash(),
                Long.MAX_VALUE,
                table.holder().name(),
                Partition.filterOf(maskedPartitions));
        Sql byKey = Sql.of("""
                SELECT multiIf(
                    max(steward_least != steward_most), 2,
                    min(steward_visible) = max(steward_visible), 0,
                    minIf(steward_last, steward_visible) <= maxIf(steward_last, NOT steward_visible), 2,
                    minIf(steward_first, steward_visible) < maxIf(steward_mutation, NOT steward_visible)
                        OR minIf(steward_least, NOT steward_visible) != maxIf(steward_most, NOT steward_visible), 1,
                    0) AS steward_evidence
                FROM (?) GROUP BY steward_key HAVING min(steward_least) != max(steward_most)""", byPart);
        long evidence = MaskedRows.unmasking(server)
                .preferring(DifferenceSearch.BOUNDED)
                .number(Sql.of("SELECT toInt64(max(steward_evidence)) FROM (?)", byKey));
        return evidence == 2 ? CERTAIN : evidence == 1 ? POSSIBLE : NONE;
    }
}
