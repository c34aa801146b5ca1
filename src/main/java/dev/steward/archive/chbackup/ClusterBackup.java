package dev.steward.archive.chbackup;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Coverage;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.Inventory;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedCluster;
import dev.steward.archive.SavedRows;
import dev.steward.archive.SavedStates;
import dev.steward.archive.TableData;
import dev.steward.archive.Verification;
import dev.steward.archive.files.Once;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** An open backup of a whole cluster. Its top has the definitions of all shards, and a table's rows are those of all shards together. */
final class ClusterBackup implements Backup {
    private final ChBackup top;
    private final SavedCluster cluster;
    private final IntFunction<Backup> opening;
    private final Once.Each<Integer, Backup> opened = new Once.Each<>();
    private final Map<TableName, TableData> data = new ConcurrentHashMap<>();
    private final Once<RowIndex> rows = new Once<>(this::indexOfAll);

    ClusterBackup(ChBackup top, SavedCluster cluster, IntFunction<Backup> opening) {
        this.top = top;
        this.cluster = cluster;
        this.opening = opening;
    }

    @Override
    public BackupInfo info() {
        return top.info();
    }

    @Override
    public Inventory inventory() {
        return top.inventory();
    }

    @Override
    public Coverage coverage() {
        return top.coverage();
    }

    @Override
    public Encryption encryption() {
        return top.encryption();
    }

    @Override
    public List<String> gaps() {
        return top.gaps();
    }

    @Override
    public String statementOf(ObjectId id) {
        return id.group() == ObjectId.Group.ACCESS ? first().statementOf(id) : top.statementOf(id);
    }

    @Override
    public List<AccessEntity> access() {
        return first().access();
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return first().statementOf(entity);
    }

    @Override
    public Optional<SavedStates> states() {
        return shards().stream()
                .flatMap(shard -> ofShard(shard).states().stream())
                .findFirst();
    }

    @Override
    public List<Integer> shards() {
        return cluster.saved();
    }

    @Override
    public Backup ofShard(int shard) {
        return shards().contains(shard) ? opened.get(shard, () -> opening.apply(shard)) : Backup.super.ofShard(shard);
    }

    @Override
    public TableData dataOf(TableName table) {
        return info().traits().schemaOnly()
                ? top.dataOf(table)
                : data.computeIfAbsent(table, absent -> new MergedShards(this, cluster).dataOf(table));
    }

    @Override
    public RowIndex rows() {
        return rows.get();
    }

    @Override
    public Verification verify(Job job) {
        Verification all = top.verify(job);
        for (int shard : shards()) {
            try {
                all = all.and(ofShard(shard).verify(job), "Shard " + shard + ": ");
            } catch (DamagedBackup damage) {
                var unread = new Verification(name(), false, 0, 0, 0, List.of(damage.problem()), false, List.of());
                all = all.and(unread, "Shard " + shard + ": ");
            }
        }
        return all;
    }

    private Backup first() {
        return ofShard(shards().get(0));
    }

    private RowIndex indexOfAll() {
        var tables = new TreeMap<TableName, SavedRows>();
        shards().stream()
                .flatMap(shard -> ofShard(shard).rows().tables().keySet().stream())
                .distinct()
                .filter(table -> table(table).isPresent())
                .forEach(table -> tables.put(
                        table,
                        dataOf(table) instanceof TableData.NativePieces pieces
                                ? pieces.saved()
                                : SavedRows.none(table, ((TableData.NoRows) dataOf(table)).reason())));
        return new RowIndex(first().rows().timeZone(), tables);
    }
}
