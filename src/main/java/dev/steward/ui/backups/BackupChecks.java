package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.journal.Note;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ScreenContext;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Verifies or rehearses a whole backup. Both open the backup again, so that every file is read from the storage. */
record BackupChecks(
        ScreenContext context,
        ScratchSpace scratch,
        CheckLog log,
        Repository repository,
        BackupSource source,
        RemedyOffers remedies) {
    void verify() {
        String name = source.name();
        Work<Verification> verifying = job -> log.verify(repository, repository.open(name, job), job);
        Consumer<Failure> failed = showing(Messages.of("backupChecks.backupDidNotPass", name));
        Function<Verification, String> judging = result -> outcomeOf(result.requireSound());
        start(Messages.of("backupChecks.verify", name), verifying, judging, this::report, failed);
    }

    void rehearse() {
        String name = source.name();
        Work<Rehearsal> rehearsing = job -> {
            Backup backup = repository.open(name, job);
            return log.record(repository, Rehearsal.of(backup, Set.copyOf(backup.objects()), scratch, job));
        };
        Consumer<Rehearsal> done = result -> open(new RehearsalViewModel(result), "backup rehearse");
        Consumer<Failure> failed = showing(Messages.of("backupChecks.backupWasNotRehearsed", name));
        Function<Rehearsal, String> judging = result -> {
            result.failure().ifPresent(Failure::raise);
            return result.tally();
        };
        start(Messages.of("backupChecks.rehearse", name), rehearsing, judging, done, failed);
    }

    /** {@code judging} words a good result and throws for a bad one, which fails the job. Both get their report. */
    private <T> void start(
            String title, Work<T> checking, Function<T, String> judging, Consumer<T> report, Consumer<Failure> failed) {
        var found = new AtomicReference<@Nullable T>();
        Work<String> work = job -> {
            T result = checking.run(job);
            found.set(result);
            return judging.apply(result);
        };
        context.jobs()
                .start(
                        title,
                        work,
                        outcome -> outcome,
                        outcome -> Optional.ofNullable(found.get()).ifPresent(report),
                        failure ->
                                Optional.ofNullable(found.get()).ifPresentOrElse(report, () -> failed.accept(failure)));
    }

    private String outcomeOf(Verification result) {
        return result.partial()
                ? Messages.of("backupChecks.intactButPartial", source.name())
                : Messages.of("backupChecks.completeAndWhole");
    }

    private void report(Verification result) {
        var notes = new ArrayList<>(result.faults().stream().map(Note::risk).toList());
        if (result.faults().isEmpty()) {
            notes.add(Note.info(Messages.of("backupChecks.wereReadAndChecked", result.extent())));
        }
        result.notes().stream().map(Note::info).forEach(notes::add);
        open(new ReportViewModel(titleOf(result), notes), "backup verify");
    }

    private String titleOf(Verification result) {
        if (!result.faults().isEmpty()) {
            return Messages.of("backupChecks.backupDidNotPass", source.name());
        }
        return result.partial()
                ? Messages.of("backupChecks.intactButPartial", source.name())
                : Messages.of("backupChecks.backupIsWhole", source.name());
    }

    private void open(DialogModel report, String command) {
        context.open(report.runs(() -> Command.of(command).from(source)));
    }

    private Consumer<Failure> showing(String title) {
        return failure -> context.dialogs().showFailure(title, failure, remedies);
    }
}
