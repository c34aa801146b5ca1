package dev.steward.archive.altinity;

import static dev.steward.archive.DamagedBackup.reportDamage;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableData;
import dev.steward.archive.Verification;
import dev.steward.archive.clickhouse.NativeFormat;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A backup for which clickhouse-backup had the server run its own BACKUP. The tables come from the server's index, because the
 * tool's lists of parts miss the files that are stored only once. The other objects come from the tool's files.
 */
final class EmbeddedBackup implements Backup {
    static final String INDEX = ".backup";

    private final Backup tables;
    private final BackupFolder folder;
    private final ServerObjects others;
    private final Inventory inventory;
    private final Set<DamagedBackup> damagedUploads;

    private EmbeddedBackup(
            Backup tables, BackupFolder folder, ServerObjects others, Set<DamagedBackup> damagedUploads) {
        this.folder = folder;
        this.damagedUploads = damagedUploads;
        this.tables = tables;
        this.others = others;
        inventory = others.inventoryWith(tables.tables());
    }

    static Backup open(BackupStore store, BackupInfo info, BackupFolder folder, Job job) {
        Storage indexed = Optional.of(store.storage())
                .filter(place -> place.exists(info.name() + "/" + INDEX))
                .or(() -> folder.objects().filter(place -> place.exists(info.name() + "/" + INDEX)))
                .orElseThrow(() -> new Failure(
                        "Backup " + info.name()
                                + " was made in clickhouse-backup's embedded mode, and its folder lacks the server's index "
                                + INDEX + ".",
                        Remedy.of(
                                "If embedded_backup_disk was not set, the server wrote the backup under the tool's object_disk_path. Open the repository with the tool's configuration file, or give that place as the place of the base.",
                                Action.LOCATE_BASE)));
        if (isOnObjectDisk(folder)) {
            throw new Failure(
                    "Backup " + info.name()
                            + " was made in clickhouse-backup's embedded mode on an object-storage disk, so its files are only pointers.",
                    "Restore it with clickhouse-backup.");
        }

        Set<DamagedBackup> damage = ConcurrentHashMap.newKeySet();
        var view = new BackupStore(
                new EmbeddedLayout(indexed, info.name(), damage),
                store.key(),
                store.archivePassword(),
                store.elsewhere().stream()
                        .<Storage>map(place -> new EmbeddedLayout(place, info.name(), damage))
                        .toList());
        return new EmbeddedBackup(new NativeFormat().open(view, info, job), folder, new ServerObjects(folder), damage);
    }

    @Override
    public BackupInfo info() {
        return tables.info();
    }

    @Override
    public Inventory inventory() {
        return inventory;
    }

    @Override
    public String statementOf(ObjectId id) {
        return id.isTable() ? tables.statementOf(id) : others.statementOf(id);
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return others.statementOf(entity);
    }

    @Override
    public TableData dataOf(TableName table) {
        return tables.dataOf(table);
    }

    @Override
    public List<Integer> shards() {
        return tables.shards();
    }

    @Override
    public Backup ofShard(int shard) {
        return new EmbeddedBackup(tables.ofShard(shard), folder, others, damagedUploads);
    }

    @Override
    public Encryption encryption() {
        return Encryption.NONE;
    }

    @Override
    public List<String> gaps() {
        return union(tables.gaps(), others.gaps());
    }

    /** The server's index has the checksum of every file of the tables, so only the tool's own files are left to check. */
    @Override
    public Verification verify(Job job) {
        Verification ofTables = tables.verify(job);
        Parallel.forEach(
                folder.tableNames(),
                Storage.PARALLEL_REQUESTS,
                job,
                table -> reportDamage(() -> folder.table(table), damagedUploads::add));
        Verification ofAll = Verification.of(this, job, (parts, report) -> {
            others.damage().forEach(report);
            damagedUploads.forEach(report);
        });
        List<String> faults = union(ofTables.faults(), ofAll.faults());
        List<String> notes = union(ofTables.notes(), ofAll.notes());
        return new Verification(
                name(), ofTables.partial(), ofAll.statements(), ofTables.parts(), 0, faults, false, notes);
    }

    /** The file of each table names the disk that the server wrote to. */
    private static boolean isOnObjectDisk(BackupFolder folder) {
        return folder.tableNames().stream()
                .limit(1)
                .flatMap(table -> folder.table(table).json().size().keySet().stream())
                .anyMatch(disk -> !folder.json().typeOf(disk).equals("local"));
    }

    private static List<String> union(List<String> some, List<String> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }
}
