package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.extract.ScratchSpace;
import dev.steward.journal.Note;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ScreenContext;
import java.util.Set;
import java.util.stream.Stream;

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
        context.jobs()
                .start(
                        Messages.of("backupChecks.verify", name),
                        job -> log.verify(repository, repository.open(name, job), job),
                        result -> result.faults().isEmpty()
                                ? (result.partial()
                                        ? Messages.of("backupChecks.intactButPartial", name)
                                        : Messages.of("backupChecks.completeAndWhole"))
                                : Messages.count("noun.fault", result.faults().size()) + ".",
                        this::report,
                        failure -> context.dialogs()
                                .showFailure(Messages.of("backupChecks.backupDidNotPass", name), failure, remedies));
    }

    void rehearse() {
        String name = source.name();
        context.jobs()
                .start(
                        Messages.of("backupChecks.rehearse", name),
                        job -> {
                            Backup backup = repository.open(name, job);
                            return log.record(
                                    repository, Rehearsal.of(backup, Set.copyOf(backup.objects()), scratch, job));
                        },
                        Rehearsal::tally,
                        rehearsal -> context.open(new RehearsalViewModel(rehearsal)
                                .runs(() -> Command.of("backup rehearse").from(source))),
                        failure -> context.dialogs()
                                .showFailure(
                                        Messages.of("backupChecks.backupWasNotRehearsed", name), failure, remedies));
    }

    private void report(Verification result) {
        String name = source.name();
        Stream<Note> findings = result.faults().isEmpty()
                ? Stream.of(Note.info(Messages.of("backupChecks.wereReadAndChecked", result.extent())))
                : result.faults().stream().map(Note::risk);
        context.open(new ReportViewModel(
                        result.faults().isEmpty()
                                ? (result.partial()
                                        ? Messages.of("backupChecks.intactButPartial", name)
                                        : Messages.of("backupChecks.backupIsWhole", name))
                                : Messages.of("backupChecks.backupDidNotPass", name),
                        Stream.concat(findings, result.notes().stream().map(Note::info))
                                .toList())
                .runs(() -> Command.of("backup verify").from(source)));
    }
}
