package dev.steward.activity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.BackupInfo;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.Session;
import dev.steward.job.Parallel;
import dev.steward.meltano.StateTables;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The tables that a server has, or can still bring back.
 *
 * @param allMasked also those of Meltano's tables, which the activity leaves out
 */
public record LiveTables(
        ServerIdentity server,
        List<BackupItem> tables,
        Map<TableName, UUID> uuids,
        List<DroppedTable> dropped,
        Activity activity,
        List<MaskedRows> allMasked) {
    private static final int MOST_RECOUNTED = 12;
    private static final int AT_ONCE = 4;

    public static LiveTables read(StateTables meltano, Session session) {
        List<BackupItem> tables =
                BackupItem.allOn(session).stream().filter(LiveTables::isListed).toList();
        List<String> databases =
                tables.stream().map(item -> item.id().database()).distinct().toList();
        var uuids = new HashMap<TableName, UUID>();
        if (!databases.isEmpty()) {
            Sql query = Sql.of(
                    "SELECT database, name AS table, toString(uuid) AS id FROM system.tables WHERE database IN ? AND notEmpty(uuid)",
                    databases);
            uuids.putAll(session.map(query, row -> row.table("table"), row -> UUID.fromString(row.string("id"))));
        }
        Activity all = Activity.of(null, session);
        return new LiveTables(
                ServerIdentity.of(session),
                tables,
                uuids,
                DroppedTable.all(session),
                all.withoutDeletesOf(meltano),
                all.masked());
    }

    /**
     * The server's own count includes the rows that a lightweight DELETE has masked. It would hide the loss, and make a repair look as if
     * it had doubled rows. So such a table is counted again, or has no count.
     */
    public LiveTables withoutMaskedRows(Session session) {
        var counts = new ConcurrentHashMap<ObjectId, Long>();
        allMasked.forEach(masked -> counts.put(ObjectId.of(masked.table()), SavedPartition.UNCOUNTED));
        Parallel.forEach(
                allMasked.stream().limit(MOST_RECOUNTED).toList(),
                AT_ONCE,
                session.job(),
                masked -> masked.visibleRows(session).ifPresent(rows -> counts.put(ObjectId.of(masked.table()), rows)));
        List<BackupItem> counted = tables.stream()
                .map(item -> new BackupItem(
                        item.id(),
                        item.engine(),
                        item.parts(),
                        item.bytes(),
                        counts.getOrDefault(item.id(), item.rows()),
                        item.whyNoRows()))
                .toList();
        return new LiveTables(server, counted, uuids, dropped, activity, allMasked);
    }

    /** Only the names, which is quicker. */
    public static SortedSet<TableName> names(Session session) {
        return Stream.concat(
                        BackupItem.allOn(session).stream()
                                .filter(LiveTables::isListed)
                                .map(item -> item.id().table()),
                        DroppedTable.all(session).stream().map(DroppedTable::name))
                .collect(toCollection(TreeSet::new));
    }

    /** Tables, and materialized views that store rows. */
    static boolean isListed(BackupItem item) {
        return item.id().isTable() && (item.hasRows() || ObjectKind.ofEngine(item.engine()) == ObjectKind.TABLE);
    }

    /** These tables and those in the backups, in the order of their names. */
    public List<ListedTable> with(Collection<RepositoryTables> repositories) {
        Map<TableName, BackupItem> live =
                tables.stream().collect(toMap(item -> item.id().table(), item -> item));
        Map<TableName, DroppedTable> latestDrops =
                dropped.stream().collect(toMap(DroppedTable::name, table -> table, (latest, earlier) -> latest));
        List<SavedTable> all = repositories.stream()
                .flatMap(RepositoryTables::tables)
                .map(table -> table.madeAt(server.utcOffset()))
                .toList();
        Map<TableName, List<SavedTable>> saved = all.stream().collect(groupingBy(SavedTable::name));
        Map<UUID, List<SavedTable>> byUuid = all.stream()
                .filter(table -> table.uuid() != null && !server.isForeign(table))
                .collect(groupingBy(table -> requireNonNull(table.uuid())));
        var troubles = new HashMap<TableName, ListedTable.Trouble>();
        activity.masked().forEach(masked -> troubles.put(masked.table(), ListedTable.Trouble.MASKED_ROWS));
        activity.brokenParts().forEach(part -> troubles.put(part.table(), ListedTable.Trouble.BROKEN_PARTS));
        activity.failingMutations()
                .forEach(mutation -> troubles.put(mutation.table(), ListedTable.Trouble.FAILING_MUTATION));
        return Stream.of(live.keySet(), latestDrops.keySet(), saved.keySet())
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .map(name -> {
                    DroppedTable drop = live.containsKey(name) ? null : latestDrops.get(name);
                    UUID uuid = drop == null ? uuids.get(name) : drop.uuid();
                    Stream<SavedTable> renamed = Stream.ofNullable(byUuid.get(uuid))
                            .flatMap(List::stream)
                            .filter(table -> !table.name().equals(name));
                    Map<Boolean, List<SavedTable>> byOrigin = Stream.concat(
                                    saved.getOrDefault(name, List.of()).stream(), renamed)
                            .sorted(SavedTable.NEWEST_FIRST)
                            .collect(groupingBy(table -> !server.isForeign(table)));
                    List<SavedTable> own = byOrigin.getOrDefault(true, List.of());
                    List<SavedTable> foreign = oncePerBackup(byOrigin.getOrDefault(false, List.of()));
                    ListedTable.Trouble trouble = troubles.getOrDefault(name, ListedTable.Trouble.NONE);
                    return new ListedTable(name, uuid, live.get(name), drop, own, foreign, trouble);
                })
                .toList();
    }

    private static List<SavedTable> oncePerBackup(List<SavedTable> ofAnyShards) {
        var seen = new HashSet<BackupInfo>();
        return ofAnyShards.stream().filter(table -> seen.add(table.backup())).toList();
    }
}
