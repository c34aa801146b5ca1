package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Coverage;
import dev.steward.failure.BadInput;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which backups a prune keeps. Any one rule is enough to keep a backup.
 *
 * @param count how many of the newest backups to keep; 0 for no such rule
 * @param days for how many days to keep a backup; 0 for no such rule
 * @param weeks of how many weeks the last backup is kept. A week begins on Monday in UTC, and counts only if it has a backup.
 * @param months the same for months
 */
public record Retention(int count, int days, int weeks, int months) {
    /** A backup that is still being written after this long is assumed to have been interrupted. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** What becomes of one backup, and why. */
    public record Verdict(BackupInfo backup, boolean goes, String reason) {}

    public Retention {
        if (IntStream.of(count, days, weeks, months).anyMatch(rule -> rule < 0)
                || IntStream.of(count, days, weeks, months).allMatch(rule -> rule == 0)) {
            throw new BadInput(
                    "A prune needs a rule that keeps something.",
                    "Give a number of backups, days, weeks or months to keep.");
        }
    }

    public Retention(int count, int days) {
        this(count, days, 0, 0);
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
        var calendars = new HashMap<List<?>, List<CalendarRule>>();
        Map<BackupInfo, Coverage> read =
                backups.stream().collect(toMap(backup -> backup, coverages, (one, same) -> one));
        var seriesOf = new HashMap<BackupInfo, Series>();
        read.forEach((backup, coverage) -> seriesOf.put(backup, Series.of(backup, coverage)));
        Set<Series> all = Set.copyOf(seriesOf.values());
        var verdicts = new ArrayList<Verdict>();
        for (BackupInfo backup : backups) {
            List<?> series = List.of(
                    requireNonNull(seriesOf.get(backup)).among(all),
                    backup.traits().lacksCredentials());
            List<BackupInfo> later = kept.computeIfAbsent(series, first -> new ArrayList<>());
            Function<BackupInfo, Optional<String>> lackOf = other -> requireNonNull(read.get(other))
                    .missingComparedTo(requireNonNull(read.get(backup)))
                    .map(what -> other.name() + " lacks " + what + ", which this backup may hold");
            List<String> lacks = later.stream()
                    .filter(any -> backup.isComplete())
                    .flatMap(other -> lackOf.apply(other).stream())
                    .toList();
            List<CalendarRule> keeping = calendars
                    .computeIfAbsent(series, first -> List.of(CalendarRule.weekly(weeks), CalendarRule.monthly(months)))
                    .stream()
                    .filter(rule ->
                            rule.wants(backup, other -> lackOf.apply(other).isEmpty()))
                    .toList();
            int newer = later.size() - lacks.size();
            if (!backup.isComplete()) {
                // An interrupted backup has not recorded whether it lacks credentials, so both kinds count against it.
                List<?> otherKind = List.of(series.get(0), !backup.traits().lacksCredentials());
                newer += kept.getOrDefault(otherKind, List.of()).size();
            }
            boolean counts = backup.isStewards() && backup.isComplete() && newer < Math.max(1, count);
            if ((counts || !keeping.isEmpty()) && !isIntact.test(backup)) {
                verdicts.add(new Verdict(backup, false, "it is damaged, and does not count"));
                continue;
            }
            Optional<String> reason = counts && later.size() >= Math.max(1, count)
                    ? lacks.stream().findFirst()
                    : reasonToKeep(backup, counts ? later.size() : newer, now);
            reason = reason.or(() -> keeping.stream().findFirst().map(rule -> rule.reasonFor(backup)));
            keeping.forEach(rule -> rule.keep(backup));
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
