package dev.steward.backup;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.PartEntry;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A line in the list of what a backup, or a server, holds.
 *
 * @param engine empty for what has none
 * @param bytes of its parts
 */
public record BackupItem(ObjectId id, String engine, int parts, long bytes) {
    public static List<BackupItem> allIn(Backup backup) {
        return Stream.concat(
                        backup.objects().stream(),
                        backup.access().stream().map(AccessEntity::id).sorted())
                .map(id -> of(id, backup))
                .toList();
    }

    /** What could be backed up, apart from what belongs to the whole server. */
    public static List<BackupItem> allOn(Server server, Job job) {
        List<LiveDatabase> databases = BackupMaker.databasesOf(server, new Selection(List.of(), List.of(), false), job);
        return Stream.concat(
                        databases.stream()
                                .map(database ->
                                        new BackupItem(ObjectId.ofDatabase(database.name()), database.engine(), 0, 0)),
                        new LiveSchema(server.session(job))
                                .engines(databases).entrySet().stream()
                                        .map(table ->
                                                new BackupItem(ObjectId.of(table.getKey()), table.getValue(), 0, 0)))
                .sorted(Comparator.comparing(BackupItem::id))
                .toList();
    }

    private static BackupItem of(ObjectId id, Backup backup) {
        if (!id.isTable()) {
            return new BackupItem(
                    id,
                    backup.database(id.database())
                            .filter(database -> !id.isGlobal())
                            .map(DatabaseEntry::engine)
                            .orElse(""),
                    0,
                    0);
        }
        TableEntry table = backup.table(id.table()).orElseThrow();
        List<PartEntry> parts = backup.partsOf(table);
        return new BackupItem(
                id,
                table.engine(),
                parts.size(),
                parts.stream().mapToLong(PartEntry::bytes).sum());
    }
}
