package dev.steward.archive;

import static dev.steward.archive.DamagedBackup.reportDamage;
import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.util.stream.Collectors.toSet;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The result of reading and checking a whole backup.
 *
 * @param partial whether the backup was made without some rows, which the notes name
 * @param faults empty if the backup is complete and undamaged
 * @param hasUnmarkedDamage whether it shares a damaged slice with other backups, and the repository could not be told
 * @param notes what the backup lacks, and what could not be checked
 */
public record Verification(
        String backup,
        boolean partial,
        int statements,
        int parts,
        int pieces,
        List<String> faults,
        boolean hasUnmarkedDamage,
        List<String> notes) {
    private static final int FILES_AT_ONCE = 4;

    /** Reads the parts, and advances the job by their bytes. It reports each damage and goes on. */
    @FunctionalInterface
    public interface PartCheck {
        void check(List<DataPart> parts, Consumer<DamagedBackup> report);
    }

    /** The usual {@link PartCheck}. */
    public static void checkEach(List<DataPart> parts, Consumer<DamagedBackup> report, Job job) {
        Parallel.forEach(parts, FILES_AT_ONCE, job, part -> reportDamage(() -> part.check(job), report));
    }

    /** A format whose parts are better not read one by one has a check of its own. */
    public static Verification of(Backup backup, Job job, PartCheck checking) {
        var faults = new ConcurrentSkipListSet<String>();
        Consumer<DamagedBackup> report = damage -> faults.add(damage.fault() + ".");
        BackupInfo info = backup.info();
        if (!info.isComplete()) {
            faults.add(("Its state is " + info.state() + ", not " + BackupInfo.State.COMPLETE + ". " + info.error())
                    .strip());
        }
        List<TableEntry> tables = backup.tables();
        int statements = checkStatements(backup, tables, report, job);
        reportDamage(backup::states, report);

        var parts = new ArrayList<DataPart>();
        var pieceChecks = new ArrayList<Runnable>();
        Set<TableEntry> heldForViews = tables.stream()
                .filter(table -> !backup.holderOf(table).equals(table))
                .map(backup::holderOf)
                .collect(toSet());
        var lacking = new ArrayList<String>();
        var warnings = new ArrayList<String>();
        int pieces = 0;
        long pieceBytes = 0;
        for (TableEntry table : tables) {
            TableData data =
                    unlessDamaged(() -> backup.dataOf(table.name()), report).orElse(TableData.NoRows.NOT_A_TABLE);
            if (!heldForViews.contains(table)) {
                reportDamage(() -> lacking.addAll(lackOf(table.name(), data)), report);
                if (data instanceof TableData.DataParts held) {
                    warnings.addAll(held.warnings());
                    warnings.addAll(held.notes());
                }
            }
            if (data instanceof TableData.NativePieces rows) {
                pieceBytes += SavedPartition.bytesIn(rows.saved().slices());
                pieces += rows.pieces().size();
                for (Slice slice : rows.saved().files()) {
                    pieceChecks.add(() -> rows.reader().copy(slice, OutputStream.nullOutputStream(), job));
                }
            } else if (backup.holderOf(table).equals(table)) {
                // A view's parts are checked once, under its inner table.
                data.parts().stream()
                        .filter(part -> part.whyUnreadable().isEmpty())
                        .forEach(parts::add);
            }
        }
        job.begin(
                "Reading the rows of " + backup.name(),
                pieceBytes + parts.stream().mapToLong(DataPart::bytes).sum(),
                Progress.Unit.BYTES);
        checking.check(parts, report);
        Parallel.forEach(pieceChecks, FILES_AT_ONCE, job, check -> reportDamage(check, report));

        var notes = new ArrayList<>(backup.gaps());
        notes.addAll(lacking);
        notes.addAll(warnings);
        if (info.traits().schemaOnly()) {
            notes.add(0, "It holds only definitions, and no rows.");
        }
        return new Verification(
                backup.name(),
                info.traits().lacksRows() || !lacking.isEmpty(),
                statements,
                parts.size(),
                pieces,
                List.copyOf(faults),
                false,
                notes.stream().distinct().toList());
    }

    public Verification withNote(String note) {
        return withDamage(hasUnmarkedDamage, note);
    }

    public Verification withDamage(boolean unmarked, String note) {
        List<String> all = Stream.concat(notes.stream(), Stream.of(note)).toList();
        return new Verification(backup, partial, statements, parts, pieces, faults, unmarked, all);
    }

    /** With the result for one shard, whose faults get the prefix. The whole has counted the statements, and has named what the shard lacks. */
    public Verification and(Verification shard, String prefix) {
        return new Verification(
                backup,
                partial || shard.partial,
                statements,
                parts + shard.parts,
                pieces + shard.pieces,
                Stream.concat(faults.stream(), shard.faults.stream().map(fault -> prefix + fault))
                        .toList(),
                hasUnmarkedDamage || shard.hasUnmarkedDamage,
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
            long more = faults.size() - 1L;
            String others = " There " + (more == 1 ? "is " : "are ") + Amounts.count(more, "more fault") + ".";
            throw new Failure(
                    "Backup " + backup + " did not pass. " + faults.get(0) + (more > 0 ? others : ""),
                    "Restore the damaged objects from another backup. Everything else in this backup could be read.",
                    more > 0 ? String.join("\n", faults) : "");
        }
        return this;
    }

    private static List<String> lackOf(TableName table, TableData data) {
        if (data instanceof TableData.NoRows none && none.unsaved()) {
            return List.of("It holds no rows of " + table + ". " + none.reason());
        }
        var lack = new ArrayList<>(TableData.DataParts.unreadableAmong(data.parts(), table));
        if (data instanceof TableData.DataParts held) {
            held.lackedUpdatesOf(table).ifPresent(lack::add);
        }
        return lack;
    }

    private static int checkStatements(
            Backup backup, List<TableEntry> tables, Consumer<DamagedBackup> report, Job job) {
        var checks = new ArrayList<Runnable>();
        Stream.concat(backup.objects().stream(), tables.stream().map(table -> ObjectId.of(table.name())))
                .distinct()
                .forEach(id -> checks.add(() -> backup.definitionOf(id)));
        unlessDamaged(backup::access, report).orElse(List.of()).stream()
                .filter(entity -> !entity.inConfiguration())
                .forEach(entity -> checks.add(() -> backup.statementOf(entity)));
        job.begin("Reading the statements of " + backup.name(), checks.size(), Progress.Unit.ITEMS);
        Parallel.forEach(checks, Storage.PARALLEL_REQUESTS, job, check -> {
            reportDamage(check, report);
            job.advance(1);
        });
        return checks.size();
    }
}
