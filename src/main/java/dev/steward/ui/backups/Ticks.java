package dev.steward.ui.backups;

import static java.util.stream.Collectors.toSet;

import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.ui.model.Messages;
import dev.steward.ui.schedule.BackupChoice;
import dev.steward.workbench.Connection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between the ticks of the form and what a backup or a schedule selects. */
final class Ticks {
    private Ticks() {}

    static Selection selectionOf(Set<ObjectId> ticked, List<BackupItem> all, boolean globals) {
        if (ticked.isEmpty()) {
            throw new BadInput(Messages.of("newBackup.nothingIsTicked"), Messages.of("newBackup.tickAtLeastOne"));
        }
        if (all.stream().map(BackupItem::id).allMatch(ticked::contains)) {
            return new Selection(List.of(), List.of(), globals);
        }
        return new Selection(
                ticked.stream()
                        .filter(id -> !id.isTable())
                        .map(ObjectId::database)
                        .sorted()
                        .toList(),
                ticked.stream()
                        .filter(id -> id.isTable() && !ticked.contains(ObjectId.ofDatabase(id.database())))
                        .map(ObjectId::table)
                        .sorted()
                        .toList(),
                globals);
    }

    /** A database is ticked only if all of its tables are. */
    static Set<ObjectId> of(Selection selection, List<BackupItem> all) {
        return all.stream()
                .map(BackupItem::id)
                .filter(id -> id.isTable()
                        ? selection.covers(id.table())
                        : (selection.isEverything() || selection.databases().contains(id.database()))
                                && selection.excluded().stream()
                                        .noneMatch(table -> table.database().equals(id.database())))
                .collect(toSet());
    }

    static Set<ObjectId> ofRows(@Nullable Selection rows, List<BackupItem> all) {
        return rows == null ? Set.of() : of(rows, all);
    }

    /** A repository that is saved is named, so that the schedule follows its settings. It reads the saved repositories. */
    static BackupChoice choiceOf(
            BackupRequest request,
            List<BackupItem> all,
            RepositoryConfig config,
            RepositoryContext access,
            Connection connection) {
        String profile = connection
                .profile()
                .orElseThrow(() -> new Refusal(
                        Messages.of("newBackup.needsSavedConnection"), Messages.of("newBackup.saveTheConnection")));
        RepositoryConfig repository = access.saved().list().stream()
                .filter(named -> SavedRepositories.toJson(named)
                        .equals(SavedRepositories.toJson(new Named(named.name(), config))))
                .findFirst()
                .map(named -> RepositoryConfig.at(ScheduledBackup.SAVED + named.name()))
                .orElseGet(() -> config.forSaving(access.environment(), false));
        Selection selection = request.selection();
        List<String> databases = selection.databasesTouched();
        List<TableName> unticked = all.stream()
                .map(BackupItem::id)
                .filter(id -> id.isTable() && databases.contains(id.database()) && !selection.covers(id.table()))
                .map(ObjectId::table)
                .toList();
        return new BackupChoice(
                new ScheduledBackup(
                        profile,
                        repository,
                        request.repository().encrypts(),
                        selection,
                        request.rows(),
                        request.permissions(),
                        request.incremental(),
                        request.cluster()),
                new Selection(databases, List.of(), selection.globals(), unticked));
    }
}
