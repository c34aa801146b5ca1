package dev.steward.protect.schedule;

import dev.steward.desktop.DesktopNotice;
import dev.steward.diagnostics.Log;
import dev.steward.failure.Action;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.LoginSecret;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs schedules, one at a time on this machine, and reports how each run ended. */
public final class ScheduleRunner {
    private final Schedules schedules;
    private final RunSteps steps;
    private final Map<String, String> environment;
    private final Log log;
    private final Clock clock;

    /** A run that has ended, and its schedule. */
    public record Ended(Schedule schedule, Run run) {
        public Optional<Failure> failure() {
            return Optional.of(new Failure("The run of schedule " + schedule.name() + " failed.", run.message()))
                    .filter(failure -> !run.isOk());
        }
    }

    public ScheduleRunner(Schedules schedules, RunSteps steps, Map<String, String> environment, Log log, Clock clock) {
        this.schedules = schedules;
        this.steps = steps;
        this.environment = environment;
        this.log = log;
        this.clock = clock;
    }

    /** The same runner, which also knows the secrets that the user has typed for the open connection. */
    public ScheduleRunner knowing(ConnectionSettings typed) {
        var more = new HashMap<>(environment);
        Stream.of(LoginSecret.values())
                .filter(secret -> !secret.in(typed).isEmpty())
                .forEach(secret -> more.put(secret.variable(), secret.in(typed).reveal()));
        return new ScheduleRunner(schedules, steps, more, log, clock);
    }

    /** Runs the schedule now, even if it is paused. This run also stands for one that is due. */
    public Ended run(String name, Job job) {
        Schedule schedule = schedules.named(name);
        return schedules
                .takeTurn()
                .orElseThrow(() -> new Refusal(
                        "A schedule is running, and runs never overlap.",
                        Remedy.of("Try again when that run has ended.", Action.SHOW_SCHEDULES)))
                .during(() -> {
                    reportKilledRuns();
                    return runOne(schedule, true, job);
                });
    }

    /** The schedules that are due, the one that has waited longest first. */
    public List<Schedule> due() {
        return schedules.statuses().stream()
                .filter(ScheduleStatus::isDue)
                .sorted(Comparator.comparing(status -> status.next().orElseThrow()))
                .map(ScheduleStatus::schedule)
                .toList();
    }

    /** Runs each schedule that is due, at most once. While another run is under way it does nothing, and the schedules stay due. */
    public List<Ended> runDue(Job job) {
        try {
            schedules.recordLook();
            return schedules
                    .takeTurn()
                    .map(turn -> turn.during(() -> runDueInTurn(job)))
                    .orElse(List.of());
        } catch (Failure failure) {
            if (!(failure instanceof Cancelled)) {
                new DesktopNotice(environment).show("Steward cannot run its schedules", "Open Steward to see why.");
            }
            throw failure;
        }
    }

    private List<Ended> runDueInTurn(Job job) {
        reportKilledRuns();
        var ended = new LinkedHashMap<String, Ended>();
        while (!job.isCancelled()) {
            // Read again after each run, because a schedule may have been changed or paused meanwhile.
            Optional<Schedule> next = due().stream()
                    .filter(schedule -> !ended.containsKey(schedule.id()))
                    .findFirst();
            if (next.isEmpty()) {
                break;
            }
            Ended one = runOne(next.orElseThrow(), false, job);
            ended.put(one.schedule().id(), one);
            if (!one.run().isOk()) {
                notifyOfFailure(one.schedule());
            }
        }
        // Some schedulers start nothing during a run.
        schedules.recordLook();
        return List.copyOf(ended.values());
    }

    private Ended runOne(Schedule schedule, boolean manual, Job job) {
        RunHistory history = schedules.historyOf(schedule);
        String title = "Schedule " + schedule.name();
        log.note(title + ": started");
        Run ended = history.whileRunning(job, () -> {
            Run run = history.save(new ScheduledRun(schedule, manual, history, steps, clock, job)
                    .carryOut(() -> secretsOf(schedule), failure -> log.failure(title, failure)));
            return run.counts() ? tellWebhook(schedule, run) : run;
        });
        log.note(title + ": " + ended.outcome().word());
        return new Ended(schedule, ended);
    }

    /** A killed run could not report itself. */
    private void reportKilledRuns() {
        for (Schedule schedule : schedules.list()) {
            schedules.historyOf(schedule).closeKilledRun().ifPresent(killed -> {
                tellWebhook(schedule, killed);
                notifyOfFailure(schedule);
            });
        }
    }

    /** A run whose webhook cannot be told has failed, because its owner relies on that message. */
    private Run tellWebhook(Schedule schedule, Run run) {
        try {
            if (schedule.options().webhook()) {
                Webhook.of(schedule, secretsOf(schedule), Job.unwatched()).tell(schedule, run);
            }
            return run;
        } catch (Failure failure) {
            log.failure("The webhook of schedule " + schedule.name(), failure);
            RunHistory history = schedules.historyOf(schedule);
            if (run.isOk()) {
                String message = failure.getMessage() + " The backup itself succeeded. " + run.message();
                return history.save(run.at(Run.Stage.WEBHOOK).ended(run.endedAt(), Run.Outcome.FAILED, message));
            }
            String message = run.message() + " The webhook was not told of this. " + failure.problem();
            return history.save(run.ended(run.endedAt(), run.outcome(), message));
        }
    }

    private RunSecrets secretsOf(Schedule schedule) {
        return new RunSecrets(schedules.secretsFileOf(schedule.name()), environment, true);
    }

    /** It gives no reason, because a lock screen may show the notification. */
    private void notifyOfFailure(Schedule schedule) {
        new DesktopNotice(environment)
                .show("A scheduled backup failed", "Open Steward to see why schedule " + schedule.name() + " failed.");
    }
}
