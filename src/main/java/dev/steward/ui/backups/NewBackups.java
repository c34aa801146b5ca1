package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.InterruptedBackup;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.Action;
import dev.steward.job.Work;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks for new backups and runs them. The page shows each result. */
final class NewBackups extends ConnectedModel {
    private final RepositoryContext access;
    private final BackupMaker maker;
    private final BackupsViewModel page;

    /** The form of a backup that did not succeed, so that the user need not fill it in again. */
    private @Nullable BackupForm unfinished;

    NewBackups(ScreenContext context, RepositoryContext access, BackupMaker maker, BackupsViewModel page) {
        super(context);
        this.access = access;
        this.maker = maker;
        this.page = page;
    }

    void ask() {
        ask(unfinished != null ? unfinished : proposal());
    }

    void ask(BackupForm form) {
        context.open(new NewBackupViewModel(
                context, access, form, new NewBackupViewModel.Use(this::make, page.schedules()::add, null)));
    }

    void resume(BackupInfo interrupted, Repository repository) {
        run(
                Messages.of("backups.resumeNamed", interrupted.name()),
                page.config(),
                () -> InterruptedBackup.requestFor(interrupted, repository),
                RemedyOffers.NONE);
    }

    /** It goes on like the newest backup. The folder of the server's own backups may be open, but it is no place for Steward's. */
    private BackupForm proposal() {
        List<BackupInfo> listed = page.all().get().orElse(List.of());
        if (!listed.isEmpty()
                && listed.stream().allMatch(BackupInfo::isNative)
                && !page.repositories().currentIsSaved().getValue()) {
            return BackupForm.fresh(
                    page.repositories().offered().getValue().stream()
                            .map(Named::place)
                            .findFirst()
                            .orElse(RepositoryConfig.at("")),
                    false);
        }
        Optional<BackupInfo> newest =
                listed.stream().filter(BackupInfo::isStewards).findFirst();
        return BackupForm.fresh(
                page.config(),
                newest.filter(backup -> backup.traits().incremental()).isPresent());
    }

    private void make(BackupForm form, BackupRequest request) {
        unfinished = form;
        List<String> databases = request.selection().databasesTouched();
        String what = databases.isEmpty()
                ? Messages.of("backups.allDatabases")
                : databases.size() == 1 ? databases.get(0) : Messages.count("noun.database", databases.size());
        run(
                Messages.of("backups.backUp", what),
                form.config(),
                () -> request,
                RemedyOffers.NONE
                        .on(Action.EXCLUDE, () -> ask(form))
                        .onTarget(Action.SHARD_ADDRESS, shard -> Optional.of(() -> ask(form.askingForAddressOf(shard))))
                        .on(Action.ALLOW_INCOMPLETE, () -> ask(form.allowingIncomplete())));
    }

    /** A backup that was kept although it is incomplete is shown too, because the user can resume it. */
    private void run(String title, RepositoryConfig config, Supplier<BackupRequest> request, RemedyOffers remedies) {
        var kept = new AtomicReference<@Nullable BackupInfo>();
        Work<BackupResult> making = job -> {
            BackupResult result =
                    maker.make(context.server(), context.connection().tables(), request.get(), job);
            kept.set(result.info());
            return result.requireComplete();
        };
        jobs.start(
                title,
                making,
                result -> Messages.of("backups.created", result.info().name(), result.contents()),
                result -> made(config, result),
                failure -> {
                    Optional.ofNullable(kept.get())
                            .ifPresentOrElse(backup -> page.showNew(config, backup.name()), page::refreshList);
                    context.dialogs().showFailure(Messages.of("backups.backupFailed"), failure, remedies);
                });
    }

    private void made(RepositoryConfig config, BackupResult result) {
        unfinished = null;
        String name = result.info().name();
        page.showNew(config, name);
        if (!result.warnings().isEmpty()) {
            context.open(new ReportViewModel(Messages.of("backups.backupWasMadeWith", name), result.notes()));
        }
    }
}
