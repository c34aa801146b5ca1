package dev.steward.backup;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupScope;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.Omission;
import dev.steward.archive.Repository;
import dev.steward.archive.SavedRows;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What the earlier backups of a series hold. A new backup that could not see or save some of it must not replace them in a prune. */
final class EarlierBackups {
    private final Set<Omission> candidates = new LinkedHashSet<>();
    private final Map<BackupInfo, Series> seriesOfBackups = new HashMap<>();
    private final List<BackupInfo> all;
    private final Series series;
    private final Repository repository;

    /** Takes the backups newest first. A backup with a scope records what it lacks of the older ones, so those need not be opened. */
    EarlierBackups(List<BackupInfo> all, Series series, Repository repository) {
        this.all = all;
        this.series = series;
        this.repository = repository;
        for (BackupInfo info : all) {
            if (info.isComplete() && isAlike(info) && series.mayInclude(seriesOf(info)) && add(info)) {
                return;
            }
        }
    }

    /**
     * The backup that an incremental backup builds on: the newest incremental backup of the series, or else of the same server and key.
     * Any other backup keeps its rows in its own folder, which a script may move or delete.
     */
    Optional<Backup> base() {
        return all.stream()
                .filter(info -> info.isComplete()
                        && info.traits().incremental()
                        && info.traits().shards() == 0)
                .sorted(Comparator.comparing(info -> !isAlike(info)))
                .filter(info -> series.mayShareWith(seriesOf(info)))
                .map(repository::openIfStillComplete)
                .flatMap(Optional::stream)
                .findFirst();
    }

    List<ObjectId> databases() {
        return candidates.stream()
                .map(Omission::id)
                .filter(id -> id.group() == ObjectId.Group.DATABASE)
                .toList();
    }

    List<TableName> tablesIn(String database) {
        return candidates.stream()
                .map(Omission::id)
                .filter(id -> id.isTable() && id.database().equals(database))
                .map(ObjectId::table)
                .distinct()
                .toList();
    }

    /**
     * What the earlier backups hold and the new backup lacks.
     *
     * @param unseen true for an object that it lacks, and that its user could not have seen
     * @param unsaved the tables of which it lacks all rows or some, and which of the two
     */
    List<Omission> omittedBy(Predicate<ObjectId> unseen, Map<TableName, Omission.Kind> unsaved) {
        return candidates.stream()
                .filter(held -> unseen.test(held.id())
                        || (held.kind() != Omission.Kind.OBJECT
                                && unsaved.containsKey(held.id().table())
                                && (held.kind() == Omission.Kind.SOME_ROWS
                                        || unsaved.get(held.id().table()) == Omission.Kind.ALL_ROWS)))
                .toList();
    }

    /** The listing shows this much, so that few backups have to be read. */
    private boolean isAlike(BackupInfo info) {
        return info.traits().selectionId().equals(series.selectionId())
                && info.traits().schemaOnly() == series.schemaOnly();
    }

    private Series seriesOf(BackupInfo info) {
        return seriesOfBackups.computeIfAbsent(info, unread -> Series.of(info, repository.coverageOf(info)));
    }

    /** Returns whether the backup records what it lacks of the older backups. */
    private boolean add(BackupInfo info) {
        Backup backup = repository.openIfStillComplete(info).orElse(null);
        if (backup == null) {
            return false;
        }
        if (holdsAccounts(backup)) {
            candidates.add(new Omission(Omission.Kind.OBJECT, AccountBackup.ALL));
        }
        backup.objects().forEach(id -> candidates.add(new Omission(Omission.Kind.OBJECT, id)));
        for (SavedRows rows : backup.rows().tables().values()) {
            if (!rows.pieces().isEmpty() && !InnerTables.isInner(rows.table().table())) {
                candidates.add(new Omission(Omission.Kind.ALL_ROWS, ObjectId.of(rows.table())));
                if (!rows.areKnownToBePartial()) {
                    candidates.add(new Omission(Omission.Kind.SOME_ROWS, ObjectId.of(rows.table())));
                }
            }
        }
        Optional<BackupScope> scope = Optional.ofNullable(backup.coverage().scope());
        scope.map(BackupScope::omissions).ifPresent(candidates::addAll);
        return scope.isPresent();
    }

    private static boolean holdsAccounts(Backup backup) {
        try {
            return backup.access().stream()
                    .anyMatch(account -> !account.inConfiguration() && account.kind() != AccessEntity.Kind.ROW_POLICY);
        } catch (DamagedBackup damage) {
            return false;
        }
    }
}
