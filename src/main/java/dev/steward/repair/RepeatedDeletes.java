package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/** Finds out whether an undelete would bring a row back twice, because the row was deleted, came back, and was deleted again. */
record RepeatedDeletes(RowDiff diff, RepairChoice choice, Journal journal, Session session) {
    List<Note> notes() {
        ComparedTable table = diff.table();
        if (!diff.request().isUndelete() || table.isReplacing()) {
            return List.of();
        }
        // An undelete leaves the masked rows where they are.
        if (!EarlierRepairs.of(table.name(), journal, session).all().isEmpty()
                && (table.isFolding() || hasGroup("steward_hash", "count() + any(steward_now) > 1"))) {
            return List.of(
                    Losses.note(
                            "Rows of " + table.name()
                                    + " have been put back before, and some may be under the mask twice. Those would come back twice."));
        }
        boolean keyMayIdentify = !table.key().isEmpty() && diff.sharedKeys() != SharedKeys.CERTAIN;
        boolean mayBeReloaded = table.isFolding()
                ? hasFoldedKeyTwice()
                : hasGroup(keyMayIdentify ? "steward_key" : "steward_hash", "count() > 1");
        if (!mayBeReloaded || !hasDeletedTwice()) {
            return List.of();
        }
        return List.of(Losses.note(
                "Rows of " + table.name()
                        + " may have been deleted, loaded again, and deleted again. Both the earlier and the later rows would come back.",
                Remedy.of("Give a condition that takes only one load, or name the columns that tell the rows apart.")));
    }

    private boolean hasGroup(String column, String condition) {
        return diff.local(session.job())
                .exists(Sql.of(
                        "SELECT 1 FROM ? GROUP BY ? HAVING ? LIMIT 1",
                        diff.differing().rows(true, choice.missing()),
                        Sql.name(column),
                        Sql.of(condition)));
    }

    /** The comparison has combined the rows of each key, so only the server still has them apart. */
    private boolean hasFoldedKeyTwice() {
        return MaskedRows.unmasking(session)
                .preferring(DifferenceSearch.BOUNDED)
                .exists(Sql.of(
                        "SELECT 1 FROM (SELECT ? AS steward_key FROM ?? AND NOT _row_exists) GROUP BY steward_key HAVING count() > 1 LIMIT 1",
                        diff.table().keyHash(),
                        diff.table().holder().name(),
                        Partition.filterOf(diff.maskedPartitions())));
    }

    /** Whether a DELETE came between two inserts that both have masked rows now. A table that is not replicated has one block number. */
    private boolean hasDeletedTwice() {
        TableName holder = diff.table().holder().name();
        Sql query = Sql.of("""
                SELECT 1 FROM (
                    SELECT partition_id, min(max_block_number) AS earliest, max(min_block_number) AS latest FROM system.parts
                    WHERE database = ? AND table = ? AND active AND has_lightweight_delete GROUP BY partition_id) AS masked
                CROSS JOIN (
                    SELECT block_numbers.partition_id AS id, block_numbers.number AS block FROM system.mutations ARRAY JOIN block_numbers
                    WHERE database = ? AND table = ? AND command LIKE '%UPDATE _row_exists = 0%') AS deletes
                WHERE (id = '' OR id = partition_id) AND earliest < block AND block < latest LIMIT 1""", holder.database(), holder.table(), holder.database(), holder.table());
        return ServerFailure.unlessDenied(() -> session.exists(query)).orElse(true);
    }
}
