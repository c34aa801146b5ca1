package dev.steward.protect.coverage;

import static java.util.stream.Collectors.toSet;

import dev.steward.activity.SavedTable;
import dev.steward.archive.BackupInfo;
import dev.steward.protect.schedule.Run;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Function;

/**
 * The backups of one day, in UTC.
 *
 * @param failures the scheduled runs and the other backups that failed
 */
public record BackupDay(LocalDate date, int backups, long bytes, int failures) {
    private static final int MONTH = 30;

    /** The last 30 days, oldest first. A backup that has been pruned since is still known from its run. */
    public static List<BackupDay> lastMonth(
            List<SavedTable> backups, List<BackupInfo> failed, List<Run> runs, Instant now) {
        Set<String> kept = backups.stream().map(saved -> saved.backup().name()).collect(toSet());
        Set<String> ofRuns = runs.stream().map(Run::backup).collect(toSet());
        var sizes = new HashMap<LocalDate, LongSummaryStatistics>();
        Function<Instant, LongSummaryStatistics> sizesAt =
                time -> sizes.computeIfAbsent(dateOf(time), date -> new LongSummaryStatistics());
        backups.forEach(
                saved -> sizesAt.apply(saved.time()).accept(saved.backup().bytes()));
        var failures = new ArrayList<LocalDate>();
        for (Run run : runs) {
            if (run.outcome() == Run.Outcome.FAILED || run.outcome() == Run.Outcome.KILLED) {
                failures.add(dateOf(run.startedAt()));
            } else if (run.isOk() && !kept.contains(run.backup())) {
                sizesAt.apply(run.startedAt()).accept(run.bytes());
            }
        }
        for (BackupInfo backup : failed) {
            if (backup.startedAt() != null && !ofRuns.contains(backup.name())) {
                failures.add(dateOf(backup.startedAt()));
            }
        }
        var days = new ArrayList<BackupDay>();
        for (int ago = MONTH - 1; ago >= 0; ago--) {
            LocalDate date = dateOf(now).minusDays(ago);
            LongSummaryStatistics made = sizes.getOrDefault(date, new LongSummaryStatistics());
            days.add(new BackupDay(date, (int) made.getCount(), made.getSum(), Collections.frequency(failures, date)));
        }
        return days;
    }

    private static LocalDate dateOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
