package dev.steward.protect.schedule;

import dev.steward.text.LowerCaseWord;
import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** How a schedule stands at one moment.
 *
 * @param runs newest first
 * @param queued whether another schedule is running, for which this one would have to wait */
public record ScheduleStatus(Schedule schedule, List<Run> runs, boolean queued, Instant now) {
    /** The system's scheduler looks every few minutes, so a run may begin a little late. */
    private static final Duration LATE = Duration.ofMinutes(30);

    private static final Duration LATE_IN_QUEUE = Duration.ofHours(12);

    /** A time that lies further ahead was read from a wrong clock. Waiting for it would stop the backups. */
    private static final Duration PLAUSIBLY_AHEAD = Duration.ofDays(1);

    public enum State implements LowerCaseWord {
        FAILED,
        OVERDUE,
        RUNNING,
        DUE,
        PAUSED,
        /** It has not run yet. */
        NEW,
        OK
    }

    public State state() {
        if (isRunning()) {
            // A run that hangs keeps the next one from starting.
            return next().filter(time -> time.plus(LATE_IN_QUEUE).isBefore(now)).isPresent()
                    ? State.OVERDUE
                    : State.RUNNING;
        }
        if (schedule.paused()) {
            return State.PAUSED;
        }
        Instant next = nextRun();
        if (next.plus(queued ? LATE_IN_QUEUE : LATE).isBefore(now)) {
            return State.OVERDUE;
        }
        if (last().filter(run -> !run.isOk()).isPresent()) {
            return State.FAILED;
        }
        return !next.isAfter(now) ? State.DUE : last().isEmpty() ? State.NEW : State.OK;
    }

    public boolean needsAttention() {
        return EnumSet.of(State.FAILED, State.OVERDUE).contains(state());
    }

    public boolean isRunning() {
        return runs.stream().limit(1).anyMatch(run -> run.outcome() == Run.Outcome.RUNNING);
    }

    public boolean isDue() {
        return next().filter(time -> !time.isAfter(now)).isPresent();
    }

    /** In the past if a run is due. However many runs were missed, one run makes up for them. Empty during a pause. */
    public Optional<Instant> next() {
        return schedule.paused() ? Optional.empty() : Optional.of(nextRun());
    }

    /** The newest run, unless a person started and then cancelled it. */
    public Optional<Run> last() {
        return runs.stream().filter(Run::counts).findFirst();
    }

    /** One sentence that names the schedule. */
    public String headline() {
        String name = schedule.name();
        return switch (state()) {
            case FAILED -> "The last run of schedule " + name + " failed.";
            case OVERDUE ->
                "Schedule " + name + " is overdue by "
                        + Times.span(Duration.between(nextRun(), now).truncatedTo(ChronoUnit.MINUTES)) + ".";
            case RUNNING -> "Schedule " + name + " is running.";
            case DUE -> "Schedule " + name + (queued ? " is waiting for another schedule's run to end." : " is due.");
            case PAUSED -> "Schedule " + name + " is paused.";
            case NEW -> "Schedule " + name + " has not run yet.";
            case OK -> "The last run of schedule " + name + " succeeded.";
        };
    }

    /** Why it needs attention, and what to do. Otherwise it is the message of the last run, if there is one. */
    public String detail() {
        if (state() != State.OVERDUE) {
            return last().map(Run::message).orElse("");
        }
        Timetable timetable = schedule.timetable();
        String due = "It was due on " + timetable.onClock(nextRun()) + " (" + timetable.zone() + "). ";
        if (isRunning()) {
            return due + "The run before it has not ended.";
        }
        return queued
                ? due + "Another schedule is still running."
                : due + "Run it now, and check that the system's scheduler is installed and running.";
    }

    private Instant nextRun() {
        Instant horizon = now.plus(PLAUSIBLY_AHEAD);
        Instant served = last().map(Run::startedAt).orElse(schedule.since());
        if (served.isAfter(horizon)) {
            return now;
        }
        Instant since = schedule.since();
        return schedule.timetable().nextAfter(since.isAfter(served) && since.isBefore(horizon) ? since : served);
    }
}
