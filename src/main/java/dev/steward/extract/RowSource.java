package dev.steward.extract;

import dev.steward.archive.Backup;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** The rows of one table in a backup. */
public interface RowSource {
    /** Empty if the backup does not hold the table's rows. A source without partitions means that the table was empty. */
    static Optional<RowSource> of(Backup backup, TableName table, ScratchEngine scratch) {
        if (backup.info().traits().schemaOnly()) {
            return Optional.empty();
        }
        TableEntry holder = backup.holderOf(backup.table(table).orElseThrow());
        TableData data = backup.dataOf(table);
        if (data instanceof TableData.NativePieces pieces) {
            return Optional.of(new SavedPieces(backup, holder, pieces.saved(), pieces.reader(), scratch));
        }
        return data instanceof TableData.DataParts parts
                ? Optional.of(new RelayedParts(backup, holder, parts, scratch))
                : Optional.empty();
    }

    static RowSource required(Backup backup, TableName table, ScratchEngine scratch) {
        if (backup.table(table).isEmpty()) {
            throw new Failure("Backup " + backup.name() + " does not hold " + table + ".", "Names are case-sensitive.");
        }
        return of(backup, table, scratch)
                .orElseThrow(() -> new Failure(
                        "Backup " + backup.name() + " holds no rows of " + table + ".",
                        backup.dataOf(table) instanceof TableData.NoRows none ? none.reason() : ""));
    }

    /** The definition of the table that stored the rows: the table itself, or a view's inner table. */
    Definition storage();

    List<SavedPartition> slices();

    /** The partitions with their values and rows, as far as those are known without unpacking a part. It may start the engine. */
    default List<SavedPartition> describedSlices(Job job) {
        return slices();
    }

    /** Whether the partitions must be loaded one at a time and in their order, to keep the scratch space small. */
    default boolean isSequential() {
        return false;
    }

    /** Sequential sources keep the scratch space small if they are loaded in the order of these numbers. */
    default int position() {
        return 0;
    }

    /** The condition on the rows that one shard gets. Empty if the server gets all rows. */
    default String share() {
        return "";
    }

    /** The columns that the fingerprints cover. */
    List<String> hashed();

    /** Sentences on the rows of these partitions that cannot be restored. */
    default List<String> unrestorable(List<SavedPartition> chosen) {
        return List.of();
    }

    /** Sentences on what a user must know before restoring the rows. */
    default List<String> warnings() {
        return List.of();
    }

    /** Sentences on what the backup cannot tell about the rows. */
    default List<String> notes() {
        return List.of();
    }

    /** The mutations that were still pending for these partitions, oldest first.  */
    default List<PendingMutation> pending(List<SavedPartition> chosen) {
        return List.of();
    }

    /** The statement that loads the rows, as a plan shows it. An INSERT is sent once for each piece, with the piece's rows after it. */
    default Sql statement(TableName into, List<String> columns) {
        return Sql.of("INSERT INTO ? (?) FORMAT Native", into, Sql.names(columns));
    }

    /** Refuses if this machine cannot load these partitions. */
    default void prepare(List<SavedPartition> chosen, Job job) {}

    /** Inserts one partition, and returns it with the count and fingerprint of the rows sent. The session's job is advanced by its bytes. */
    SavedPartition load(SavedPartition partition, TableName into, String queryId, LoadOptions options, Session target);

    /**
     * Fetches these partitions, and returns a query with which the scratch engine reads their stored columns and their
     * {@code _partition_id}, in no order. That is quicker than loading them. Empty if they can only be loaded.
     */
    default Optional<Sql> fetch(List<SavedPartition> chosen, Job job) {
        return Optional.empty();
    }

    /** Puts at least this many rows into the scratch engine, or all if there are fewer. Returns the FROM expression that reads them. */
    Sql sample(int rows, Job job);
}
