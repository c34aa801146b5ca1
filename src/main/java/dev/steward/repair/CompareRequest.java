package dev.steward.repair;

import dev.steward.archive.Backup;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.sql.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which live table to compare with which earlier rows.
 *
 * @param backup null for the rows that a lightweight DELETE has only masked
 * @param key the columns that identify a row; none for the sorting key
 * @param columns the only columns to compare, which may have been dropped since the backup; none for all
 * @param options what to do about pending mutations and an incomplete backup, and whether a risk is accepted
 */
public record CompareRequest(
        TableName table,
        @Nullable Backup backup,
        List<String> key,
        RowFilter where,
        List<String> columns,
        RestoreOptions options) {
    public static CompareRequest of(TableName table, @Nullable Backup backup) {
        return new CompareRequest(table, backup, List.of(), RowFilter.ALL, List.of(), RestoreOptions.DEFAULT);
    }

    boolean isUndelete() {
        return backup == null;
    }

    boolean isOfColumns() {
        return !columns.isEmpty();
    }

    public CompareRequest with(RestoreOptions other) {
        return new CompareRequest(table, backup, key, where, columns, other);
    }
}
