package dev.steward.protect.schedule;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.InterruptedBackup;
import dev.steward.backup.Retention;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Bandwidth;
import dev.steward.job.Job;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.text.Amounts;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One run: back up, verify, rehearse if it is time, and prune. The first failure ends it. Each stage is recorded before it begins. */
final class ScheduledRun {
    /** After this many attempts, an unfinished backup is left alone, in case it is itself the cause of the failures. */
    private static final int MOST_ATTEMPTS = 5;

    /** Runs begin a few minutes early or late. Without this, a weekly rehearsal would often slip to the eighth day. */
    private static final Duration LEEWAY = Duration.ofHours(2);

    private final Schedule schedule;
    private final RunHistory history;
    private final RunSteps steps;
    private final Clock clock;
    private final Job job;
    private final List<Run> earlier;
    private final List<String> done = new ArrayList<>();
    private Run run;

    ScheduledRun(Schedule schedule, boolean manual, RunHistory history, RunSteps steps, Clock clock, Job job) {
        this.schedule = schedule;
        this.history = history;
        this.steps = steps;
        this.clock = clock;
        this.job = job;

        earlier = history.read();
        run = Run.begunAt(clock.instant(), manual);
    }

    /** Returns the run as it ended, which is not yet saved. */
    Run carryOut(Supplier<RunSecrets> secretsFile, Consumer<Failure> log) {
        history.save(run);
        try {
            RunSecrets secrets = secretsFile.get();
            Repository repository = backUp(secrets);
            Job reading = readingJob(repository);
            verify(repository, reading);
            if (isRehearsalDue()) {
                rehearse(repository, reading);
            }
            Optional.ofNullable(schedule.options().retention())
                    .ifPresent(retention -> prune(repository, retention, reading));
            return run.ended(clock.instant(), Run.Outcome.SUCCEEDED, String.join(" ", done));
        } catch (RuntimeException | OutOfMemoryError thrown) {
            Failure failure = Failure.from(thrown);
            log.accept(failure);
            return failed(failure);
        }
    }

    private Repository backUp(RunSecrets secrets) {
        try (RunAccess.Connected connected = steps.access().connect(schedule, secrets, job)) {
            Repository repository = steps.access().open(schedule, secrets, job);
            List<BackupInfo> present = repository.listIfThere(job);
            // A cluster's backup keeps the shards that it had finished, so it cannot stand for this run.
            BackupResult made = resume(connected, repository, present)
                    .filter(resumed -> schedule.backup().cluster() == null)
                    .orElseGet(() -> make(connected, schedule.backup().requestFor(repository, freeName(present))));
            run = history.save(run.having(made).at(Run.Stage.VERIFY));
            made.requireComplete();
            done.add("Backed up " + made.contents() + ".");
            return repository;
        }
    }

    /** Continues the backup that the run before could not finish. Empty if there is none, or if it no longer fits the schedule. */
    private Optional<BackupResult> resume(
            RunAccess.Connected connected, Repository repository, List<BackupInfo> present) {
        List<Run> wrote =
                earlier.stream().filter(before -> !before.backup().isEmpty()).toList();
        if (wrote.isEmpty()
                || wrote.get(0).stage() != Run.Stage.BACKUP
                || schedule.backup().rows() == null) {
            return Optional.empty();
        }
        String name = wrote.get(0).backup();
        long attempts = wrote.stream().map(Run::backup).filter(name::equals).count();
        boolean isInterrupted =
                present.stream().anyMatch(backup -> backup.name().equals(name) && InterruptedBackup.is(backup));
        if (!isInterrupted || attempts >= MOST_ATTEMPTS) {
            return Optional.empty();
        }
        try {
            return Optional.of(make(connected, schedule.backup().requestFor(repository, name)));
        } catch (Refusal doesNotFit) {
            return Optional.empty();
        }
    }

    private BackupResult make(RunAccess.Connected connected, BackupRequest request) {
        run = history.save(run.writing(request.name()).at(Run.Stage.BACKUP));
        return steps.maker().make(connected.server(), connected.tables(), request, job.limitedBy(bandwidth()));
    }

    private String freeName(List<BackupInfo> present) {
        Set<String> taken = present.stream().map(BackupInfo::name).collect(toSet());
        return Stream.iterate(run.startedAt(), time -> time.plusSeconds(1))
                .map(schedule::backupNameAt)
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
    }

    private void verify(Repository repository, Job reading) {
        steps.verifier()
                .verify(repository, repository.open(run.backup(), reading), reading)
                .requireSound();
        done.add("Verified it.");
    }

    private boolean isRehearsalDue() {
        int days = schedule.options().rehearsalDays();
        Duration interval = Duration.ofDays(days).minus(LEEWAY);
        return days > 0
                && earlier.stream()
                        .filter(Run::rehearsed)
                        .map(last -> Duration.between(last.startedAt(), run.startedAt()))
                        .noneMatch(gap -> gap.abs().compareTo(interval) < 0);
    }

    private void rehearse(Repository repository, Job reading) {
        run = history.save(run.at(Run.Stage.REHEARSE));
        Backup backup = repository.open(run.backup(), reading);
        Rehearsal rehearsal = steps.rehearsals()
                .apply(repository, Rehearsal.of(backup, Set.copyOf(backup.objects()), steps.scratch(), reading));
        rehearsal
                .failure()
                .ifPresent(failure ->
                        new Failure(failure.problem(), "Rehearse that backup to see the reason for each.").raise());
        run = run.withRehearsal();
        done.add("Rehearsed a restore.");
    }

    /** The rules see only this schedule's backups, so that no other backup is deleted, or counts against them. */
    private void prune(Repository repository, Retention retention, Job reading) {
        run = history.save(run.at(Run.Stage.PRUNE));
        Predicate<BackupInfo> isIntact = repository.integrityCheck(reading);
        List<Retention.Verdict> verdicts = retention.judge(
                repository.list(job).stream().filter(schedule::owns).toList(),
                backup -> backup.name().equals(run.backup()) || isIntact.test(backup),
                repository::coverageOf,
                clock.instant());
        // After the clock was set back, the new backup would look like the oldest.
        BackupDeletion deletion = BackupDeletion.of(
                repository,
                verdicts.stream()
                        .filter(verdict -> !verdict.backup().name().equals(run.backup()))
                        .toList());
        if (!deletion.backups().isEmpty()) {
            deletion.apply(steps.journal(), job);
            done.add("Pruned " + Amounts.count(deletion.backups().size(), "older backup") + ".");
        }
    }

    private Run failed(Failure failure) {
        boolean leftNothing =
                run.stage() == Run.Stage.BACKUP && !failure.remedy().actions().contains(Action.RESUME_BACKUP);
        String pruning =
                schedule.options().retention() != null && run.stage() != Run.Stage.PRUNE ? " Nothing was pruned." : "";
        String intact = run.stage().compareTo(Run.Stage.VERIFY) > 0 ? " The new backup was made and verified." : "";
        return (leftNothing ? run.writing("") : run)
                .ended(
                        clock.instant(),
                        job.isCancelled() ? Run.Outcome.CANCELLED : Run.Outcome.FAILED,
                        failure.getMessage() + intact + pruning);
    }

    private Bandwidth bandwidth() {
        return Bandwidth.of(schedule.options().bandwidth());
    }

    /** Reading a backup back uses the network only if the repository is not a folder. */
    private Job readingJob(Repository repository) {
        return repository.location().contains("://") ? job.withProgressLimitedBy(bandwidth()) : job;
    }
}
