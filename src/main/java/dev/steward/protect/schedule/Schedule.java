package dev.steward.protect.schedule;

import dev.steward.archive.BackupInfo;
import dev.steward.failure.BadInput;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A backup that is made again and again. It holds no secret once it is saved.
 *
 * @param id random. It ends the name of each backup that the schedule makes, so that its prune can tell them from all others.
 * @param since no run is due for a time before this, when the timetable was set or the pause ended */
public record Schedule(
        String name,
        String id,
        ScheduledBackup backup,
        Timetable timetable,
        RunOptions options,
        boolean paused,
        Instant since) {

    public Schedule {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
            throw new BadInput(
                    name.isEmpty() ? "A schedule needs a name." : "\"" + name + "\" cannot be a schedule's name.",
                    "Use at most 64 letters, digits, - and _, and begin with a letter or a digit.");
        }
        if (!id.matches("[0-9a-f]{8}")) {
            throw new BadInput("The ID of schedule " + name + " is not 8 hexadecimal digits.", "");
        }
    }

    public static Schedule fresh(
            String name, ScheduledBackup backup, Timetable timetable, RunOptions options, Instant now) {
        return new Schedule(name, UUID.randomUUID().toString().substring(0, 8), backup, timetable, options, false, now);
    }

    /** The name of the saved connection; empty for the sandbox. */
    public String profile() {
        return backup.profile();
    }

    /** Takes the {@code profile} of a connection. */
    public boolean isOf(Optional<String> connected) {
        return connected.filter(profile()::equals).isPresent();
    }

    /** The same schedule, with other settings. It keeps its history and its backups. */
    public Schedule changed(
            ScheduledBackup otherBackup, Timetable otherTimetable, RunOptions otherOptions, Instant now) {
        Instant from = otherTimetable.equals(timetable) ? since : now;
        return new Schedule(name, id, otherBackup, otherTimetable, otherOptions, paused, from);
    }

    /** Whether a run of this schedule made the backup. */
    public boolean owns(BackupInfo made) {
        return made.isStewards() && made.name().matches(name + "-\\d{8}T\\d{6}-" + id);
    }

    String backupNameAt(Instant time) {
        return name + "-" + Times.stamp(time) + "-" + id;
    }

    Schedule pausing(boolean pause, Instant now) {
        return pause == paused ? this : new Schedule(name, id, backup, timetable, options, pause, now);
    }
}
