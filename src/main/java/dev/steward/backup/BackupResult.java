package dev.steward.backup;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupScope;
import dev.steward.archive.Coverage;
import dev.steward.archive.SavedCluster;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A backup that has been written and read back.
 *
 * @param objects the number of objects, not counting the databases
 */
public record BackupResult(
        BackupInfo info, int databases, int objects, Coverage coverage, long rows, List<Note> notes) {
    /** How the backups of every release begin to say what they leave out. */
    public static final String OF_ONE_SERVER = "A backup is of one server.";

    /** What every backup leaves out. Backups store these words. */
    public static final String NOT_HELD = OF_ONE_SERVER
            + " It holds nothing of other shards. Users and roles from the server's XML configuration are recorded, but cannot be restored.";

    static BackupResult of(Backup backup, List<Note> warnings) {
        Stream<Backup> parts =
                backup.cluster().isPresent() ? backup.shards().stream().map(backup::ofShard) : Stream.of(backup);
        long rows = parts.flatMap(part -> part.rows().pieces().stream())
                .mapToLong(piece -> piece.partition().rows())
                .sum();
        int databases = backup.databases().size();
        int objects = backup.objects().size() - databases;
        return new BackupResult(backup.info(), databases, objects, backup.coverage(), rows, List.copyOf(warnings));
    }

    /** What the backup leaves out by its nature, or which shards it holds. */
    public String extent() {
        return cluster()
                .map(cluster -> "It holds " + cluster.saved().size() + " of the "
                        + Amounts.count(cluster.weights().size(), "shard") + " of cluster " + cluster.name() + ".")
                .orElse(NOT_HELD);
    }

    public List<String> warnings() {
        return notes.stream().map(Note::sentences).toList();
    }

    /** "12 objects from 2 databases, 1,200 rows, 18 kB" */
    public String contents() {
        return Amounts.count(objects, "object") + " from " + Amounts.count(databases, "database") + ", "
                + (info.traits().schemaOnly() ? "no rows" : Amounts.count(rows, "row")) + ", "
                + info.size();
    }

    /** Fails if anything was skipped. */
    public BackupResult requireComplete() {
        if (info.isComplete()) {
            return this;
        }
        List<String> unsaved =
                coverage.unsaved().stream().filter(coverage.skipped()::contains).toList();
        List<String> unread = coverage.skipped().stream()
                .filter(skipped -> !unsaved.contains(skipped))
                .toList();
        var problem = new StringJoiner("\n").add("Backup " + info.name() + " is not complete.");
        unsaved.forEach(problem::add);
        if (!unread.isEmpty()) {
            problem.add("These changed while they were read, or could not be read:");
            unread.forEach(problem::add);
        }
        Remedy kept = Remedy.of("The rest was kept, in a backup marked as failed.");
        throw new Failure(problem.toString(), kept.and(remedy(!unsaved.isEmpty())));
    }

    private Remedy remedy(boolean hasUnsavedRows) {
        List<Integer> missingShards = cluster().map(SavedCluster::missing).orElse(List.of());
        if (!missingShards.isEmpty()) {
            return Remedy.of(
                            "Resume the backup when the shard is back. It keeps the other shards.",
                            Action.RESUME_BACKUP,
                            info.name())
                    .and(ClusterNodes.addressWanted(missingShards.get(0)))
                    .and(Remedy.of("You can also accept a backup without that shard.", Action.ALLOW_INCOMPLETE));
        }
        if (hasUnsavedRows) {
            return Remedy.of(
                    "Fix the cause, leave those tables out, or accept a backup without those rows.",
                    Action.EXCLUDE,
                    Action.ALLOW_INCOMPLETE);
        }
        return info.traits().schemaOnly()
                ? Remedy.of("Back up again when no schema changes are under way.")
                : Remedy.of(
                        "Resume the backup. It reads those objects again, and keeps what has not changed.",
                        Action.RESUME_BACKUP,
                        info.name());
    }

    private Optional<SavedCluster> cluster() {
        return Optional.ofNullable(coverage.scope()).map(BackupScope::cluster);
    }
}
