package dev.steward.activity;

import dev.steward.archive.SavedRows;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that is live, that can be undropped, or that only backups still have.
 *
 * @param uuid null in a database without UUIDs, and if only backups have the table
 * @param backups those that hold a table of its name or its UUID and name no other server, newest first
 * @param foreignBackups those of other servers that hold a table of this name, newest first
 */
public record ListedTable(
        TableName name,
        @Nullable UUID uuid,
        @Nullable BackupItem live,
        @Nullable DroppedTable dropped,
        List<SavedTable> backups,
        List<SavedTable> foreignBackups,
        Trouble trouble) {

    /** The most urgent thing that is wrong with a table. */
    public enum Trouble {
        NONE,
        MASKED_ROWS,
        BROKEN_PARTS,
        FAILING_MUTATION
    }

    /** Whether it is live and keeps rows of its own. A Set table does, although no query can read them. */
    public boolean storesRows() {
        return live != null && (live.hasRows() || live.engine().equals("Set"));
    }

    /** The rows of another server would be foreign to it. Where a backup has two tables that fit, a repair takes the one of the present name. */
    public boolean canBeRepairedFrom(SavedTable saved) {
        return isLive()
                && saved.hasRows()
                && backups.contains(saved)
                && (saved.name().equals(name)
                        || backups.stream()
                                .noneMatch(other -> other.name().equals(name)
                                        && other.backup().equals(saved.backup())));
    }

    public Optional<SavedTable> backupToRepairFrom() {
        return newestWholeAmong(backups.stream().filter(this::canBeRepairedFrom).toList());
    }

    /** Whether the backup holds another table that had this name. */
    public boolean isAnotherTableIn(SavedTable saved) {
        return uuid != null && saved.uuid() != null && !uuid.equals(saved.uuid());
    }

    public boolean isLive() {
        return live != null;
    }

    public List<SavedTable> allBackups() {
        return Stream.concat(backups.stream(), foreignBackups.stream())
                .sorted(SavedTable.NEWEST_FIRST)
                .toList();
    }

    /** This server's latest backup with the rows. For a table that stores no rows, the definition is enough. */
    public Optional<SavedTable> latestBackup() {
        return backups.stream()
                .filter(saved -> saved.hasRows() || (live != null && !live.hasRows()))
                .findFirst();
    }

    /** The backup to restore from, unless the user chooses another. */
    public Optional<SavedTable> bestBackup() {
        return latestBackup()
                .or(() -> foreignBackups.stream().filter(SavedTable::hasRows).findFirst())
                .or(() -> allBackups().stream().findFirst());
    }

    /** The last backup with rows that had ended by then. A backup that was still running may hold the damage. */
    public Optional<SavedTable> lastBackupBefore(Instant time) {
        return newestWholeAmong(backups.stream()
                .filter(saved -> saved.hasRows() && saved.end().isBefore(time))
                .toList());
    }

    /** One that is known to lack rows is taken only if there is no other. That of a lagging replica still has more than an older one. */
    private static Optional<SavedTable> newestWholeAmong(List<SavedTable> newestFirst) {
        return newestFirst.stream()
                .filter(saved ->
                        saved.held().lack().isEmpty() || saved.held().lack().contains(SavedRows.BEHIND))
                .findFirst()
                .or(() -> newestFirst.stream().findFirst());
    }

    /** The live definition, or else that of the best backup. It may hold secrets. */
    public String definition(Session session) {
        ObjectId id = ObjectId.of(name);
        return new LiveSchema(session)
                .object(name)
                .map(LiveObject::definition)
                .or(() -> bestBackup().map(saved -> saved.open(session.job()).definitionOf(saved.name())))
                .orElseThrow(() -> new Failure(
                        "The server does not show the definition of a dropped table, and no backup holds " + name + ".",
                        "Undrop the table to see its definition."))
                .create(id.sql(), null)
                .text();
    }
}
