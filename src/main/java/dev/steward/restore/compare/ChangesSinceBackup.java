package dev.steward.restore.compare;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupScope;
import dev.steward.archive.Repository;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Change;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;

/**
 * What has changed on a server since the backups of a repository were made. Each object is judged by the newest backup that was meant to hold it.
 *
 * @param backups those that count, newest first
 * @param changes to definitions, as a restore would take them back
 * @param uncovered the tables and views that none of the backups was meant to hold
 */
public record ChangesSinceBackup(List<Backup> backups, List<Change> changes, List<TableName> uncovered) {
    /** More selections than this in one repository are not worth opening for a summary. */
    private static final int MOST_SELECTIONS = 8;

    /** Takes the repository's list, which must have a complete backup. */
    public static ChangesSinceBackup of(Repository repository, List<BackupInfo> all, Session session) {
        var schema = new LiveSchema(session);
        var open = new TreeSet<>(schema.engines(schema.databases()).keySet());
        var backups = new ArrayList<Backup>();
        var changes = new ArrayList<Change>();
        var judged = new HashSet<String>();
        var scopes = new HashSet<String>();
        for (BackupInfo summary : all) {
            if (!summary.isComplete()
                    || (!backups.isEmpty()
                            && !summary.host().equals(backups.get(0).info().host()))
                    || scopes.size() == MOST_SELECTIONS
                    || !scopes.add(summary.traits().selectionId())) {
                continue;
            }
            Backup backup = repository.open(summary.name(), session.job());
            List<Change> own = Comparison.withServer(backup, session, session.job()).stream()
                    .filter(change -> !judged.contains(change.subject()))
                    .toList();
            own.forEach(change -> judged.add(change.subject()));
            // A table whose rows the format never saves is not protected by this backup.
            backup.objects().stream()
                    .filter(id -> !(id.isTable()
                            && backup.dataOf(id.table()) instanceof TableData.NoRows none
                            && none.unsaved()))
                    .forEach(id -> judged.add(id.toString()));
            if (open.removeIf(table -> judged.contains(table.toString())) || !own.isEmpty() || backups.isEmpty()) {
                backups.add(backup);
                changes.addAll(own);
            }
            BackupScope scope = backup.coverage().scope();
            if (scope == null ? summary.traits().selectionId().isEmpty() : scope.everything()) {
                open.removeAll(scope == null ? List.of() : scope.excluded());
                break;
            }
        }
        return new ChangesSinceBackup(backups, changes, List.copyOf(open));
    }
}
