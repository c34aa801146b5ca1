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
public sealed interface RowSource permits SavedPieces, RelayedParts {
    /** Empty if the backup says nothing of its rows. One with no slices says that it had none. */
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
                ? Optional.of(new RelayedParts(backup, holder, parts.parts(), scratch))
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

    /** Of the table that held them: itself, or a view's inner table. */
    Definition storage();

    List<SavedPartition> slices();

    /** The columns that the fingerprints take in. */
    List<String> hashed();

    /** Why some rows of these cannot be restored, in sentences. */
    default List<String> unrestorable(List<SavedPartition> chosen) {
        return List.of();
    }

    /** The mutations that had yet to reach rows of these, oldest first. Only Steward's backups record any. */
    default List<PendingMutation> pending(List<SavedPartition> chosen) {
        return List.of();
    }

    /** Refuses if this machine cannot load these. */
    default void prepare(List<SavedPartition> chosen, Job job) {}

    /** Inserts a slice, and returns it with what was sent. The session's job is advanced by its bytes. */
    SavedPartition load(SavedPartition slice, TableName into, String queryId, LoadOptions options, Session target);

    /** Gives the scratch engine at least so many rows, if there are as many, and returns what to select them from there. */
    Sql sample(int rows, Job job);
}
