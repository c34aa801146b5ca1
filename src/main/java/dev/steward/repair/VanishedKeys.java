package dev.steward.repair;

import dev.steward.rows.Rows;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether a key that has gone from a table that merges its rows by key was lost, or was removed by newer inserts. */
record VanishedKeys(ComparedTable table, ScratchCopies copies, PartitionHistory history) {
    /**
     * Rows that cancel each other out are not in the result of FINAL, and have not been lost. A merge can hide from the names of the parts
     * that a partition was emptied. So it counts as one without deletes only while it has at least half of its earlier rows.
     */
    Sql verdict(TableName rows) {
        Sql mostlyThere = Sql.of("""
                SELECT steward_id FROM (
                    SELECT toString(_partition_id) AS steward_id, 1 AS steward_weight FROM ? FINAL
                    UNION ALL SELECT steward_partition, -2 FROM ? WHERE steward_earlier)
                GROUP BY steward_id HAVING sum(steward_weight) >= 0""", copies.allEarlier(), rows);
        return Sql.of(
                """
                multiIf(steward_key IN (SELECT ? FROM ?), 'NEWER', NOT (?) OR has([?], steward_partition), 'MISSING',
                    has([?], steward_partition) AND steward_partition IN (?), ?, 'AMBIGUOUS')""",
                table.keyHash(),
                copies.live(),
                canBeCancelled(),
                Sql.join(", ", history.withoutInserts()),
                Sql.join(", ", history.withoutDeletes()),
                mostlyThere,
                // A ReplacingMergeTree may also have lost a part, and its old rows can be put back without harm to
                // newer ones.
                (table.isReplacing() ? Verdict.AMBIGUOUS : Verdict.NEWER).name());
    }

    /** True for a row that later inserts can make vanish. They cannot bring an unsigned sum back to zero. */
    private Sql canBeCancelled() {
        TableEngine engine = TableEngine.of(table.definition());
        if (!engine.plainName().equals("SummingMergeTree")) {
            return Sql.of(engine.plainName().contains("Collapsing") || table.isReplacing() ? "1" : "0");
        }
        Set<String> named = ComparedTable.namesIn(engine.ownArguments());
        List<String> keys = table.keyColumns();
        Stream<Sql> unsignedAreZero = Rows.storedTypes(table.definition()).entrySet().stream()
                .filter(column -> column.getValue().matches("UInt(32|64|128|256)")
                        && !keys.contains(column.getKey())
                        && (named.isEmpty() || named.contains(column.getKey())))
                .map(column -> Sql.of("? = 0", Sql.name(column.getKey())));
        return Sql.join(
                " AND ", Stream.concat(Stream.of(Sql.of("1")), unsignedAreZero).toList());
    }
}
