package dev.steward.repair;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows that a lightweight DELETE has masked. They stay in their parts until the next merge. */
record MaskedRows(FoundTable holder, Session server) implements EarlierRows {
    static final Map<String, String> UNMASKED = Map.of("apply_deleted_mask", "0");

    /** The session that reads the masked rows too. */
    static Session unmasking(Session session) {
        return LosslessSettings.reading(session).preferring(UNMASKED);
    }

    /** The IDs of the partitions that have masked rows. */
    static List<String> partitionsAmong(List<Partition> all) {
        return all.stream().filter(Partition::masked).map(Partition::id).toList();
    }

    @Override
    public String origin() {
        return "under the mask of a lightweight DELETE";
    }

    @Override
    public Definition definition() {
        return holder.definition();
    }

    @Override
    public Set<String> unchangedIn(ComparedTable table, List<Partition> live, Session session) {
        return live.stream()
                .filter(partition -> !partition.masked())
                .map(Partition::id)
                .collect(toSet());
    }

    /** A masked row was deleted, and not cancelled. */
    @Override
    public PartitionHistory historyOf(ComparedTable table, List<Partition> live, Session server) {
        return new PartitionHistory(List.of(), live.stream().map(Partition::id).toList(), false);
    }

    @Override
    public List<Note> loadInto(TableName table, Set<String> unchanged, Session local) {
        if (!definition().isMergeTree()) {
            throw new Refusal(
                    "Only a MergeTree table keeps deleted rows for a while, and " + holder.name() + " is none.",
                    "Repair it from a backup.");
        }
        if (!server.cannotHave(UNMASKED).isEmpty()) {
            throw new Refusal(
                    "User " + server.server().info().user()
                            + " may not change the setting apply_deleted_mask, and so cannot read deleted rows.",
                    "Connect as a user who may (readonly = 2).");
        }
        if (!server.canHave(UNMASKED)) {
            throw new Refusal(
                    "ClickHouse " + server.server().info().release()
                            + " lacks the setting apply_deleted_mask, so no query can read the deleted rows.",
                    "Repair the table from a backup.");
        }
        RowCopy.createScratch(table, BareTable.of(definition()), local);
        RowCopy.between(
                server.preferring(UNMASKED),
                Sql.of("? WHERE NOT _row_exists AND ?", holder.name(), RowCopy.outside(unchanged)),
                Rows.storedColumns(definition()),
                local,
                table);
        return List.of();
    }
}
