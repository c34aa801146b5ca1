package dev.steward.backup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Coverage;
import dev.steward.failure.BadInput;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Which backups a prune keeps. Either rule is enough to keep one.
 *
 * @param count how many of the newest backups to keep; 0 for no such rule
 * @param days for how many days to keep a backup; 0 for no such rule
 */
public record Retention(int count, int days) {
    /** A backup that is still being written after this long is assumed to have been interrupted. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** What becomes of one backup, and why. */
    public record Verdict(BackupInfo backup, boolean goes, String reason) {}

    public Retention {
        if (count < 0 || days < 0 || count + days == 0) {
            throw new BadInput(
                    "A prune needs a rule that keeps something.",
                    "Give a number of backups to keep, a number of days, or both.");
        }
    }

    /**
     * Takes backups newest first. Only backups of one series count against each other, so a backup without
     * rows never causes one with rows to be pruned. Nor does a backup that is damaged, or that could not see or save what the older backup holds.
     */
    public List<Verdict> judge(
            List<BackupInfo> backups,
            Predicate<BackupInfo> isIntact,
            Function<BackupInfo, Coverage> coverages,
            Instant now) {
        var kept = new HashMap<List<?>, List<BackupInfo>>();
        var read = new HashMap<BackupInfo, Coverage>();
        var verdicts = new ArrayList<Verdict>();
        for (BackupInfo backup : backups) {
            List<BackupInfo> later = kept.computeIfAbsent(
                    List.of(backup.series(), backup.traits().lacksCredentials()), series -> new ArrayList<>());
            List<String> lacks = later.stream()
                    .filter(any -> backup.isComplete())
                    .flatMap(other -> read
                            .computeIfAbsent(other, coverages)
                            .missingComparedTo(read.computeIfAbsent(backup, coverages))
                            .map(what -> other.name() + " lacks " + what + ", which this backup may hold")
                            .stream())
                    .toList();
            int newer = later.size() - lacks.size();
            boolean counts = backup.isStewards() && backup.isComplete() && newer < Math.max(1, count);
            if (counts && !isIntact.test(backup)) {
                verdicts.add(new Verdict(backup, false, "it is damaged, and does not count"));
                continue;
            }
            Optional<String> reason = counts && later.size() >= Math.max(1, count)
                    ? lacks.stream().findFirst()
                    : reasonToKeep(backup, counts ? later.size() : newer, now);
            verdicts.add(new Verdict(
                    backup,
                    reason.isEmpty(),
                    reason.orElse(backup.isComplete() ? "no rule keeps it" : "it is " + backup.state())));
            if (counts) {
                later.add(backup);
            }
        }
        return verdicts;
    }

    private Optional<String> reasonToKeep(BackupInfo backup, int newer, Instant now) {
        Instant started = backup.startedAt();
        if (!backup.isStewards() || started == null) {
            return Optional.of(
                    backup.isReadable() && started != null ? "Steward did not write it" : "it cannot be read");
        }
        if (backup.state() == BackupInfo.State.DELETING) {
            return Optional.empty();
        }
        if (backup.state() == BackupInfo.State.WRITING && started.isAfter(now.minus(ABANDONED))) {
            return Optional.of("it may still be running");
        }
        if (newer == 0) {
            return Optional.of("there is no newer complete backup of its kind");
        }
        if (backup.isComplete() && newer < count) {
            return Optional.of("one of the newest " + count);
        }
        return days > 0 && started.isAfter(now.minus(Duration.ofDays(days)))
                ? Optional.of("younger than " + Amounts.count(days, "day"))
                : Optional.empty();
    }
}
