package dev.steward.ui.backups;

import dev.steward.archive.TableEntry;
import dev.steward.restore.Presence;
import dev.steward.sql.TableName;
import org.jspecify.annotations.Nullable;

/** An object in a backup, and how it stands to the server if that is known. */
public record ObjectRow(TableEntry entry, @Nullable Presence presence) {
    public TableName name() {
        return entry.name();
    }
}
