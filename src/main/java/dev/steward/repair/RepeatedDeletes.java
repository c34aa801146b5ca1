package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.PartName;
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
            return List.of(Losses.note(
                    "Rows of " + table.name()
                            + " have been put back before, and some may be under the mask twice. Those would come back twice.",
                    Remedy.of("Name the columns that identify a row.", Action.ROW_KEY)));
        }
        if (!(table.isFolding() || hasGroup("steward_key", "count() > 1")) || !hasKeyOnBothSidesOfADelete()) {
            return List.of();
        }
        return List.of(Losses.note(
                "Rows of " + table.name()
                        + " may have been deleted, loaded again, and deleted again. Both the earlier and the later rows would come back.",
                Remedy.of(
                        table.isFolding()
                                ? "The table combines the rows of a key, so the two loads cannot be taken apart. Give a condition that leaves those keys out, or repair from a backup."
                                : "Give a condition that takes only one load, or name the columns that identify a row.",
                        Action.ROW_FILTER)));
    }

    private boolean hasGroup(String column, String condition) {
        return diff.local(session.job())
                .exists(Sql.of(
                        "SELECT 1 FROM ? GROUP BY ? HAVING ? LIMIT 1",
                        diff.differing().rows(true, choice.missing()),
                        Sql.name(column),
                        Sql.of(condition)));
    }

    /** Inserts and mutations take their block numbers from one counter, so the names of the parts show which came first. */
    private boolean hasKeyOnBothSidesOfADelete() {
        ComparedTable table = diff.table();
        TableName holder = table.holder().name();
        // The partition is empty where the table is not replicated, and so has one counter for all partitions.
        Sql deletes = Sql.of("""
                SELECT groupArray((block_numbers.partition_id, block_numbers.number)) FROM system.mutations ARRAY JOIN block_numbers
                WHERE database = ? AND table = ? AND command LIKE '%UPDATE _row_exists = 0%'""", holder.database(), holder.table());
        Sql chosen = diff.request().where().sql();
        Sql keys = Sql.of(
                """
                SELECT any(_partition_id) AS steward_partition, min(?) AS steward_earliest, max(?) AS steward_latest
                FROM ?? AND NOT _row_exists AND ? GROUP BY ? HAVING max(toUInt8(?))""",
                PartName.LAST_BLOCK,
                PartName.FIRST_BLOCK,
                holder,
                Partition.filterOf(diff.maskedPartitions()),
                table.isFolding() ? Sql.of("1") : chosen,
                table.keyHash(),
                chosen);
        Sql query = Sql.of("""
                SELECT 1 FROM (?) WHERE arrayExists(steward_delete -> (steward_delete.1 = '' OR steward_delete.1 = steward_partition)
                    AND steward_earliest < steward_delete.2 AND steward_delete.2 < steward_latest, (?)) LIMIT 1""", keys, deletes);
        Session unmasking = MaskedRows.unmasking(session).preferring(DifferenceSearch.BOUNDED);
        return ServerFailure.unlessDenied(() -> unmasking.exists(query)).orElse(true);
    }
}
