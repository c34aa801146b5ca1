package dev.steward.archive;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.schema.ObjectId;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * What came of reading all of a backup.
 *
 * @param partial whether it was made without some rows, which the notes name
 * @param faults none if it is complete and whole
 * @param notes what could not be checked
 */
public record Verification(
        String backup,
        boolean partial,
        int statements,
        int parts,
        int pieces,
        List<String> faults,
        List<String> notes) {
    /** Goes on after a fault, to name them all. A missing key or an unreachable store ends it. */
    public static Verification of(Backup backup, Job job) {
        var faults = new ConcurrentSkipListSet<String>();
        BackupSummary summary = backup.summary();
        if (!summary.isComplete()) {
            faults.add(("Its state is " + summary.state() + ", not created. " + summary.error()).strip());
        }
        List<TableEntry> tables = backup.databases().stream()
                .flatMap(database -> database.tables().values().stream())
                .toList();
        int statements = checkStatements(backup, tables, faults, job);

        List<StoredPart> parts = tables.stream()
                .flatMap(table -> table.parts().stream()
                        .filter(part -> !backup.isOnCloudDisk(part))
                        .map(part -> new StoredPart(backup, table.name(), part)))
                .toList();
        List<SavedRows.Piece> pieces = backup.rows().pieces();
        job.begin(
                "Reading the rows of " + backup.name(),
                parts.stream().mapToLong(stored -> stored.part().bytes()).sum()
                        + pieces.stream()
                                .mapToLong(piece -> piece.slice().bytes())
                                .sum(),
                Progress.Unit.BYTES);
        Parallel.forEach(parts, 4, job, part -> noting(faults, () -> part.check(job)));
        Parallel.forEach(
                pieces,
                4,
                job,
                piece -> noting(faults, () -> backup.copy(piece, OutputStream.nullOutputStream(), job)));
        var notes = new ArrayList<>(backup.gaps());
        if (summary.traits().schemaOnly()) {
            notes.add(0, "It holds only definitions, and no rows.");
        }
        if (!summary.isStewards() && !backup.encryption().equals("encrypted")) {
            notes.add(
                    "ch-backup records no digests, and this backup is not encrypted, so a changed byte inside a file can go unnoticed.");
        }
        return new Verification(
                backup.name(),
                summary.traits().partial(),
                statements,
                parts.size(),
                pieces.size(),
                List.copyOf(faults),
                notes);
    }

    /** "12 statements and 3 parts" */
    public String extent() {
        return Amounts.count(statements, "statement")
                + (parts == 0 ? "" : " and " + Amounts.count(parts, "part"))
                + (pieces == 0 ? "" : " and " + Amounts.count(pieces, "piece") + " of rows");
    }

    public Verification requireSound() {
        if (!faults.isEmpty()) {
            throw new Failure(
                    "Backup " + backup + " did not pass. " + faults.get(0)
                            + (faults.size() > 1
                                    ? " There " + (faults.size() == 2 ? "is " : "are ")
                                            + Amounts.count(faults.size() - 1L, "more fault") + "."
                                    : ""),
                    "What is not named could be read. For the rest, use another backup.",
                    faults.size() > 1 ? String.join("\n", faults) : "");
        }
        return this;
    }

    private static int checkStatements(Backup backup, List<TableEntry> tables, Set<String> faults, Job job) {
        List<Runnable> checks = Stream.<Runnable>concat(
                        Stream.concat(
                                        backup.objects().stream(),
                                        tables.stream().map(table -> ObjectId.of(table.name())))
                                .distinct()
                                .map(id -> () -> backup.definitionOf(id)),
                        backup.access().stream().map(entity -> () -> backup.statementOf(entity)))
                .toList();
        job.begin("Reading the statements of " + backup.name(), checks.size(), Progress.Unit.ITEMS);
        Parallel.forEach(checks, Storage.PARALLEL_REQUESTS, job, check -> {
            noting(faults, check);
            job.advance(1);
        });
        return checks.size();
    }

    private static void noting(Set<String> faults, Runnable check) {
        try {
            check.run();
        } catch (DamagedBackup damage) {
            faults.add(damage.fault() + ".");
        }
    }
}
