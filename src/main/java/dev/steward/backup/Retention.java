package dev.steward.backup;

import dev.steward.archive.BackupSummary;
import dev.steward.failure.BadInput;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Which backups a prune keeps. Either rule is enough to keep one.
 *
 * @param count 0 for no such rule
 * @param days likewise
 */
public record Retention(int count, int days) {
    /** A backup that is still being written after this long has lost its writer. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** What becomes of one backup, and why. */
    public record Verdict(BackupSummary backup, boolean goes, String reason) {}

    public Retention {
        if (count < 0 || days < 0 || count + days == 0) {
            throw new BadInput(
                    "A prune needs a rule that keeps something.",
                    "Give a number of backups to keep, a number of days, or both.");
        }
    }

    /** Takes backups newest first. Only those of one host, selection and kind count against each other, so a schema never pushes out rows. */
    public List<Verdict> judge(List<BackupSummary> backups, Instant now) {
        var newerComplete = new HashMap<List<?>, Integer>();
        var verdicts = new ArrayList<Verdict>();
        for (BackupSummary backup : backups) {
            List<?> series = List.of(
                    backup.isStewards(),
                    backup.host(),
                    backup.traits().scope(),
                    backup.traits().schemaOnly());
            int newer = newerComplete.getOrDefault(series, 0);
            verdicts.add(reasonToKeep(backup, newer, now)
                    .map(reason -> new Verdict(backup, false, reason))
                    .orElseGet(() -> new Verdict(
                            backup, true, backup.isComplete() ? "no rule keeps it" : "it is " + backup.state())));
            newerComplete.put(series, newer + (backup.isComplete() ? 1 : 0));
        }
        return verdicts;
    }

    private Optional<String> reasonToKeep(BackupSummary backup, int newer, Instant now) {
        Instant started = backup.startedAt();
        if (!backup.isStewards() || started == null) {
            return Optional.of(
                    backup.isReadable() && started != null ? "Steward did not write it" : "it cannot be read");
        }
        if (backup.state().equals(BackupSummary.DELETING)) {
            return Optional.empty();
        }
        if (backup.state().equals(BackupSummary.CREATING) && started.isAfter(now.minus(ABANDONED))) {
            return Optional.of("it may still be running");
        }
        if (newer == 0) {
            return Optional.of("there is no newer one of its kind");
        }
        if (backup.isComplete() && newer < count) {
            return Optional.of("one of the newest " + count);
        }
        return days > 0 && started.isAfter(now.minus(Duration.ofDays(days)))
                ? Optional.of("younger than " + Amounts.count(days, "day"))
                : Optional.empty();
    }
}
