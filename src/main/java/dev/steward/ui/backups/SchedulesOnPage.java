package dev.steward.ui.backups;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.Failure;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.ui.model.Messages;
import dev.steward.ui.schedule.BackupChoice;
import dev.steward.ui.schedule.BackupsPage;
import dev.steward.ui.screen.ScreenContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ties the schedules to the form of a new backup and to the list of backups. */
record SchedulesOnPage(ScreenContext context, RepositoryContext access, BackupsViewModel page) implements BackupsPage {

    @Override
    public void choose(@Nullable ScheduledBackup earlier, Consumer<BackupChoice> chosen) {
        if (earlier == null) {
            ask(BackupForm.fresh(page.config(), false), null, chosen);
            return;
        }
        Consumer<RepositoryConfig> ask = config -> ask(BackupForm.of(config, earlier), earlier, chosen);
        // If the saved repository has been forgotten, this is where the user chooses another.
        context.jobs()
                .read(
                        job -> earlier.repositoryAmong(access.saved()),
                        ask,
                        failure -> ask.accept(RepositoryConfig.at("")));
    }

    @Override
    public void showBackup(ScheduledBackup madeBy, String name) {
        context.jobs()
                .read(
                        job -> {
                            RepositoryConfig config = madeBy.repositoryAmong(access.saved());
                            if (access.browse(config, job).listIfThere(job).stream()
                                    .noneMatch(backup -> backup.name().equals(name))) {
                                throw new Failure(
                                        Messages.of("backups.noLongerThere", name),
                                        Messages.of("backups.prunedOrDeleted"));
                            }
                            return config;
                        },
                        config -> page.showBackup(config, name),
                        context.showing(Messages.of("backups.notBrowsed")));
    }

    @Override
    public void showSchedules() {
        page.part.set(BackupsViewModel.Part.SCHEDULES);
    }

    @Override
    public void refreshList() {
        page.refreshList();
    }

    private void ask(BackupForm form, @Nullable ScheduledBackup earlier, Consumer<BackupChoice> chosen) {
        context.open(new NewBackupViewModel(context, access, form, new NewBackupViewModel.Use(null, chosen, earlier)));
    }
}
