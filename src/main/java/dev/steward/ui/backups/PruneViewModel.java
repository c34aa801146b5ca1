package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Coverage;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.Retention;
import dev.steward.failure.BadInput;
import dev.steward.journal.Journal;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.schedule.RetentionForm;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;

/** Shows, as the rules are typed, which backups they would delete. */
public final class PruneViewModel extends ConnectedDialog {
    final RetentionForm rules = RetentionForm.of(new Retention(7, 30));
    final SelectableRows<Retention.Verdict> verdicts =
            new SelectableRows<>(verdict -> verdict.backup().name());
    final Loadable<List<Retention.Verdict>> judging = loadable();

    private final Journal journal;
    private final Repository repository;
    private final List<BackupInfo> backups;
    private final Runnable afterwards;
    private final Map<BackupInfo, Coverage> coverages = new ConcurrentHashMap<>();
    private final Map<String, Boolean> intact = new ConcurrentHashMap<>();

    PruneViewModel(
            ScreenContext context,
            Journal journal,
            Repository repository,
            BackupSource source,
            List<BackupInfo> backups,
            Runnable afterwards) {
        super(context);
        this.journal = journal;
        this.repository = repository;
        this.backups = backups;
        this.afterwards = afterwards;
        runs(() -> BackupCommands.prune(source, rules.entered().get().orElseThrow()));
        judging.onChange(verdicts::setRows);
        rules.fields().forEach(field -> field.addListener((property, old, current) -> judge()));
        judge();
    }

    static void carryOut(ScreenContext context, Journal journal, BackupDeletion deletion, Runnable afterwards) {
        context.jobs()
                .start(
                        deletion.title(),
                        job -> deletion.apply(journal, job),
                        entry -> Messages.of("prune.deleted"),
                        entry -> afterwards.run(),
                        context.showing(Messages.of("prune.notEverythingWasDeleted"), afterwards));
    }

    @Override
    public ObservableValue<Boolean> commandReady() {
        return judging.loaded();
    }

    public ObservableValue<BackupDeletion> deletion() {
        return verdicts.rows().map(all -> BackupDeletion.of(repository, all));
    }

    public void prune() {
        close();
        carryOut(context, journal, deletion().getValue(), afterwards);
    }

    private void judge() {
        Supplier<Optional<Retention>> entered = rules.entered();
        judging.load(job -> {
            Predicate<BackupInfo> isIntact = repository.integrityCheck(job);
            return entered.get()
                    .orElseThrow(() -> new BadInput(Messages.of("prune.needsARule"), Messages.of("prune.fillInAField")))
                    .judge(
                            backups,
                            backup -> intact.computeIfAbsent(backup.name(), name -> isIntact.test(backup)),
                            backup -> coverages.computeIfAbsent(backup, repository::coverageOf),
                            clock().instant());
        });
    }
}
