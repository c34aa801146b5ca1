package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether an undelete is worth offering. It leaves the masked rows where they are, so the mask alone does not say. */
public final class DeletedRows {
    /** The answer is for a screen that is opened often. */
    private static final Map<String, String> LIMITS =
            Map.of("max_execution_time", "10", "timeout_overflow_mode", "throw", "max_memory_usage", "1000000000");

    private DeletedRows() {}

    /**
     * How many masked rows are not back in the table, by any repair or insert. The server reads the partitions that have masked rows.
     *
     * @param holder a table, or the inner table of a materialized view
     * @return empty if that is not known: the user may not look under the mask, or the server refuses the work
     */
    public static Optional<Long> notBackIn(TableName holder, Session session) {
        if (!session.canHave(MaskedRows.UNMASKED)) {
            return Optional.empty();
        }
        try {
            return ServerFailure.unlessRejected(
                            () -> FoundTable.at(holder, session).flatMap(found -> count(found, session)))
                    .flatMap(rows -> rows);
        } catch (Refusal cannotBeUndeleted) {
            return Optional.empty();
        }
    }

    /** How many of the masked rows that are not back exceed this number. 0 if that is not known. */
    static long notBackBeyond(long rows, TableName holder, List<String> maskedPartitions, Session session) {
        if (maskedPartitions.isEmpty() || !session.canHave(MaskedRows.UNMASKED)) {
            return 0;
        }
        // Counting them reads only the mask.
        long masked = MaskedRows.unmasking(session)
                .number(Sql.of(
                        "SELECT toInt64(countIf(NOT _row_exists)) FROM ??",
                        holder,
                        Partition.filterOf(maskedPartitions)));
        return masked <= rows ? 0 : Math.max(0, notBackIn(holder, session).orElse(0L) - rows);
    }

    private static Optional<Long> count(FoundTable found, Session session) {
        return Partition.allOf(found.name(), session)
                .map(MaskedRows::partitionsAmong)
                .map(masked -> masked.isEmpty() ? 0 : countIn(found, masked, session));
    }

    /** In a table that merges the rows of a key, an undelete puts back one row for each key that has no row as new. */
    private static long countIn(FoundTable found, List<String> partitions, Session session) {
        ComparedTable table = ComparedColumns.chosenIn(
                found, found, found.definition(), CompareRequest.of(found.name(), null), session);

        Sql lacking = table.isMerged()
                ? Sql.of(
                        "countIf(_row_exists) = 0 OR maxIf(?, _row_exists) < maxIf(?, NOT _row_exists)",
                        table.version(),
                        table.version())
                : Sql.of("greatest(countIf(NOT _row_exists) - countIf(_row_exists), 0)");
        Sql rows = Sql.of("??", found.name(), Partition.filterOf(partitions));
        Sql key = table.quickKeyHash(true);
        return MaskedRows.unmasking(session)
                .preferring(LIMITS)
                .number(Sql.of(
                        "SELECT toInt64(sum(steward_lacking)) FROM (SELECT ? AS steward_lacking FROM ? AND ? IN (SELECT ? FROM ? AND NOT _row_exists) GROUP BY ?)",
                        lacking,
                        rows,
                        key,
                        key,
                        rows,
                        table.isMerged() ? table.keyHash(true) : table.rowHash()));
    }
}
