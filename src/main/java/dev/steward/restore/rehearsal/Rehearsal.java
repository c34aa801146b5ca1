package dev.steward.restore.rehearsal;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.text.Amounts;
import dev.steward.text.LowerCaseWord;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How each object of a backup fared in a throw-away engine. */
public record Rehearsal(BackupInfo backup, List<Outcome> outcomes) {
    public enum Verdict implements LowerCaseWord {
        FAILED,
        /** It was not created, and only its statement was parsed. Its rows are loaded all the same. */
        SYNTAX_ONLY,
        RESTORED
    }

    /**
     * One object's part in it.
     *
     * @param rows null if the backup has none of it
     * @param note why it failed, or was only parsed
     */
    public record Outcome(
            ObjectId id, Verdict verdict, @Nullable Long rows, String note) {}

    /** It touches no server, and opens no connection but to its own engine and the backup's store. */
    public static Rehearsal of(Backup backup, Set<ObjectId> objects, ScratchSpace space, Job job) {
        try (ScratchEngine scratch = space.engine()) {
            return new Rehearsal(backup.info(), new Rehearser(backup, scratch, job).rehearse(objects));
        }
    }

    /** "12 objects and 1 database came back, with 1,200 rows; 2 checked for syntax only." */
    public String tally() {
        long rows = outcomes.stream()
                .map(Outcome::rows)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .sum();
        long databases = outcomes.stream()
                .filter(outcome ->
                        outcome.verdict() == Verdict.RESTORED && outcome.id().group() == ObjectId.Group.DATABASE)
                .count();
        return Amounts.count(count(Verdict.RESTORED) - databases, "object") + " and "
                + Amounts.count(databases, "database") + " came back, with " + Amounts.count(rows, "row")
                + (count(Verdict.SYNTAX_ONLY) == 0
                        ? ""
                        : "; " + Amounts.number(count(Verdict.SYNTAX_ONLY)) + " checked for syntax only")
                + (count(Verdict.FAILED) == 0 ? "" : "; " + Amounts.number(count(Verdict.FAILED)) + " failed") + ".";
    }

    public Optional<Failure> failure() {
        List<ObjectId> failed = outcomes.stream()
                .filter(outcome -> outcome.verdict() == Verdict.FAILED)
                .map(Outcome::id)
                .toList();
        if (!failed.isEmpty()) {
            return Optional.of(new Failure(
                    "These objects of backup " + backup.name() + " could not be restored: " + Amounts.some(failed)
                            + ".",
                    "The list shows the reason for each."));
        }
        return backup.isComplete()
                ? Optional.empty()
                : Optional.of(new Failure(
                        "Backup " + backup.name() + " is not complete: its state is " + backup.state() + ".",
                        "All that it does hold could be restored."));
    }

    private long count(Verdict verdict) {
        return outcomes.stream().filter(outcome -> outcome.verdict() == verdict).count();
    }
}
