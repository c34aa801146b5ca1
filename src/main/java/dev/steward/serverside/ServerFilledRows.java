package dev.steward.serverside;

import dev.steward.archive.Backup;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.Session;
import dev.steward.extract.LoadOptions;
import dev.steward.extract.RowSource;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * Rows that the server's own RESTORE puts into a staged table, so that they do not pass through this machine.
 *
 * @param relayed the same rows, as Steward reads them
 * @param backupBytes the size of the whole backup that Steward has read
 */
record ServerFilledRows(TableName table, RowSource relayed, Location from, long backupBytes) implements RowSource {
    /**
     * The server is left out where it would restore other values than Steward: it passes over pending mutations and missing parts,
     * takes one shard for all, and does not notice a column that a view's inner table has lost.
     */
    static RowSource orRelayed(TableName table, RowSource relayed, Backup backup, Location from) {
        boolean plain = backup.dataOf(table) instanceof TableData.DataParts data
                && !data.parts().isEmpty()
                && data.shards() == 1
                && data.parts().stream().allMatch(part -> part.pending().isEmpty())
                && relayed.unrestorable(relayed.slices()).isEmpty()
                && backup.definitionOf(table).kind() == ObjectKind.TABLE
                && relayed.storage().isMergeTree();
        return plain ? new ServerFilledRows(table, relayed, from, backup.listedBytes()) : relayed;
    }

    @Override
    public Definition storage() {
        return relayed.storage();
    }

    /** One for the whole table, because each RESTORE reads the backup's whole index. */
    @Override
    public List<SavedPartition> slices() {
        return List.of(SavedPartition.uncounted("", "", SavedPartition.bytesIn(relayed.slices())));
    }

    @Override
    public List<String> hashed() {
        return List.of();
    }

    @Override
    public List<String> warnings() {
        return relayed.warnings();
    }

    @Override
    public Sql statement(TableName into, List<String> columns) {
        return Sql.of(
                "RESTORE TABLE ? AS ? FROM ? SETTINGS create_table = 0, allow_different_table_def = 1",
                table,
                into,
                from.sql());
    }

    @Override
    public SavedPartition load(
            SavedPartition all, TableName into, String queryId, LoadOptions options, Session target) {
        String id = Operation.newId();
        target.execute(Sql.of("?, id = ? ASYNC", statement(into, List.of()), id));
        var shown = new AtomicLong();
        LongConsumer show = bytes -> target.job().advance(bytes - shown.getAndSet(bytes));
        Operation ended = Operation.watch(id, target, now -> show.accept(Math.min(now.bytesDone(), all.bytes())))
                .requireDone();
        show.accept(all.bytes());
        if (ended.bytes() != backupBytes) {
            throw new Refusal(
                    "The server has another backup at " + from + " than the one that Steward has read.",
                    "Steward may have found a backup of the same name on this machine. Move that one away, or correct the saved repository.");
        }
        return all.counted(Rows.count(into, target), null);
    }

    @Override
    public Sql sample(int rows, Job job) {
        return relayed.sample(rows, job);
    }
}
