package dev.steward.ui.tables;

import dev.steward.archive.Backup;
import dev.steward.sql.TableName;
import org.jspecify.annotations.Nullable;

/** Opens the dialogs that mend a table's rows. Where one is null, no button offers it. */
public record RepairDialogs(
        @Nullable Repair repair, @Nullable Undelete undelete) {
    public interface Repair {
        void open(TableName table, Backup backup, Runnable afterwards);
    }

    public interface Undelete {
        void open(TableName table, Runnable afterwards);
    }
}
