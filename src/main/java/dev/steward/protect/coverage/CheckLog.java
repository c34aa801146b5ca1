package dev.steward.protect.coverage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.json.FormatVersion;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Remembers when each backup was verified and rehearsed on this machine, and how that ended. Each backup has a small file for each kind of check. */
public record CheckLog(Path folder, Clock clock) {
    private static final int FORMAT = 1;

    public record Check(Instant at, boolean ok) {}

    /**
     * The latest checks of one backup. Rehearsals go by the names that the tables have in the backup.
     *
     * @param unmarkedDamage when a verification found a damaged slice that it could not mark for the other backups
     */
    public record Checks(Optional<Check> verified, Optional<Instant> unmarkedDamage, Map<String, Check> rehearsed) {
        public Optional<Check> rehearsalOf(TableName table) {
            return Optional.ofNullable(rehearsed.get(table.toString()));
        }
    }

    private record Verified(
            int format, String repository, String backup, Instant at, boolean ok, boolean unmarkedDamage) {}

    private record Rehearsed(int format, String repository, String backup, Map<String, Check> tables) {}

    /** Verifies the backup, and records the result. */
    public Verification verify(Repository repository, Backup backup, Job job) {
        Verification result = backup.verify(job);
        boolean ok = result.faults().isEmpty();
        var verified =
                new Verified(FORMAT, repository.location(), backup.name(), now(), ok, result.hasUnmarkedDamage());
        write(fileOf("verified", repository, backup.info()), verified);
        return result;
    }

    /** Records and returns the rehearsal. A table that it has left out keeps its earlier result. */
    public Rehearsal record(Repository repository, Rehearsal rehearsal) {
        Path file = fileOf("rehearsed", repository, rehearsal.backup());
        var tables = new TreeMap<String, Check>();
        try {
            read(file, Rehearsed.class).ifPresent(earlier -> tables.putAll(earlier.tables));
        } catch (Failure unreadable) {
            // The file is replaced, unless a newer Steward wrote it.
        }
        Instant now = now();
        for (Rehearsal.Outcome outcome : rehearsal.outcomes()) {
            boolean failed = outcome.verdict() == Rehearsal.Verdict.FAILED;
            if (outcome.id().isTable() && (outcome.rows() != null || failed)) {
                tables.put(outcome.id().table().toString(), new Check(now, !failed));
            }
        }
        write(
                file,
                new Rehearsed(FORMAT, repository.location(), rehearsal.backup().name(), tables));
        return rehearsal;
    }

    /** Fails if a record cannot be read, because it may be that of a failed check. */
    public Checks of(Repository repository, BackupInfo backup) {
        Optional<Verified> verified = read(fileOf("verified", repository, backup), Verified.class);
        return new Checks(
                verified.map(stored -> new Check(stored.at, stored.ok)),
                verified.filter(Verified::unmarkedDamage).map(Verified::at),
                read(fileOf("rehearsed", repository, backup), Rehearsed.class)
                        .map(Rehearsed::tables)
                        .orElse(Map.of()));
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    /** A copy in another place, and a later backup of the same name, have checks of their own. A repository may be the backup's own folder. */
    private Path fileOf(String kind, Repository repository, BackupInfo backup) {
        String place =
                repository.location().replaceFirst("([/\\\\]" + Pattern.quote(backup.name()) + ")*[/\\\\]*$", "");
        String identity = String.join("\n", place, backup.name(), String.valueOf(backup.startedAt()));
        return folder.resolve(Digests.sha256Of(identity.getBytes(UTF_8)).substring(0, 32) + "." + kind + ".json");
    }

    private static <T> Optional<T> read(Path file, Class<T> type) {
        if (isNewer(file)) {
            throw new Failure("A newer Steward wrote " + file + ".", "Upgrade Steward to read it.");
        }
        try {
            return LocalFiles.readText(file).map(text -> JsonRecords.read(text, type));
        } catch (BadInput damage) {
            throw new Failure(
                    "The record of a check in " + file + " is damaged. " + damage.problem(),
                    "Check the backup again, or delete the file.");
        }
    }

    private static boolean isNewer(Path file) {
        try {
            return LocalFiles.readText(file)
                    .filter(text -> FormatVersion.of(text) > FORMAT)
                    .isPresent();
        } catch (BadInput damage) {
            return false;
        }
    }

    private static void write(Path file, Record content) {
        try {
            if (!isNewer(file)) {
                LocalFiles.write(file, Content.of(JsonWriter.indented(JsonRecords.toJson(content)) + "\n"));
            }
        } catch (FileFailure notWritable) {
            // A check must also work with a read-only home. The backup is then shown as not checked.
        }
    }
}
