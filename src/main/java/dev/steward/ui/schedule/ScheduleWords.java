package dev.steward.ui.schedule;

import dev.steward.journal.Note;
import dev.steward.protect.schedule.Run;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Timetable;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Phrases that several views of schedules share. */
public final class ScheduleWords {
    private ScheduleWords() {}

    /** "Thu 31 Dec, 02:30 · in 14 h" */
    static String runAt(Instant run, Timetable timetable, Instant now) {
        return Words.listed(timetable.onClock(run), until(run, now));
    }

    public static String until(Instant run, Instant now) {
        return run.isAfter(now) && run.isBefore(now.plusSeconds(60))
                ? Messages.of("schedules.withinAMinute")
                : Times.relative(run, now);
    }

    /** "From prod into /srv/backups" */
    static String routeOf(ScheduledBackup backup) {
        return Messages.of("schedules.route", backup.server(), backup.destination());
    }

    /** How many of the runs that have ended succeeded. Empty if none has ended. */
    static String tallyOf(List<Run> runs) {
        long ended = runs.stream()
                .filter(run -> run.outcome() != Run.Outcome.RUNNING)
                .count();
        long succeeded = runs.stream().filter(Run::isOk).count();
        return ended == 0
                ? ""
                : Messages.of("schedules.runTally", Amounts.number(succeeded), Messages.count("noun.run", ended));
    }

    static List<Note> notesOn(Run run) {
        var notes = new ArrayList<Note>();
        notes.add(
                run.isOk() || run.outcome() == Run.Outcome.RUNNING
                        ? Note.info(run.message())
                        : Note.risk(run.message()));
        if (!run.backup().isEmpty()) {
            notes.add(Note.info(Messages.of("schedules.itsBackup", run.backup())));
        }
        run.warnings().stream().map(Note::warning).forEach(notes::add);
        return notes;
    }
}
