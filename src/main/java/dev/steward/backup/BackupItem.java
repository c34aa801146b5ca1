package dev.steward.backup;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One object in a backup or on a server, with the size of its rows.
 *
 * @param engine empty for an object without one
 * @param parts the number of data parts in the backup
 * @param bytes the size of its rows, in the backup or on the server's disks
 * @param rows {@link SavedPartition#UNCOUNTED} where nobody has counted them
 * @param whyNoRows empty if its rows are in the backup, or could be backed up
 */
public record BackupItem(ObjectId id, String engine, int parts, long bytes, long rows, String whyNoRows) {

    /** From this size on, a backup through a workstation takes hours. */
    public static final long LARGE = 100_000_000_000L;

    public BackupItem(ObjectId id, String engine) {
        this(id, engine, 0, 0, SavedPartition.UNCOUNTED, TableData.NoRows.NOT_A_TABLE.reason());
    }

    public static List<BackupItem> allIn(Backup backup) {
        return Stream.concat(backup.objects().stream(), accountsIn(backup))
                .map(id -> of(id, backup))
                .toList();
    }

    /** The databases and tables that could be backed up. */
    public static List<BackupItem> allOn(Session session) {
        var schema = new LiveSchema(session);
        List<LiveDatabase> databases = schema.databases();
        List<String> names = LiveDatabase.namesOfLocal(databases);
        // Some engines ask another system when they are asked for their size.
        Sql query = Sql.of("""
                SELECT database, name, engine, toInt64(ifNull(total_bytes, 0)) AS bytes, ifNull(toInt64(total_rows), -1) AS rows
                FROM system.tables WHERE database IN ? AND match(engine, 'MergeTree$|^(Tiny|Stripe)?Log$|^(Memory|Join|File|EmbeddedRocksDB)$')""", names);

        var stored = new HashMap<ObjectId, BackupItem>();
        if (!names.isEmpty()) {
            session.list(query, BackupItem::from).forEach(item -> stored.put(item.id, item));
        }
        Map<TableName, List<TableName>> inner = schema.innerTables(names);
        var items = new ArrayList<BackupItem>();
        databases.forEach(
                database -> items.add(new BackupItem(ObjectId.ofDatabase(database.name()), database.engine())));
        schema.engines(databases).forEach((table, engine) -> {
            List<BackupItem> holders = inner.getOrDefault(table, List.of(table)).stream()
                    .flatMap(holder -> Stream.ofNullable(stored.get(ObjectId.of(holder))))
                    .toList();
            ObjectId id = ObjectId.of(table);
            items.add(holders.isEmpty() ? new BackupItem(id, engine) : sumOf(id, engine, holders));
        });
        return items.stream().sorted(Comparator.comparing(BackupItem::id)).toList();
    }

    /** "3 tables, 1,200 rows, 34 kB on the server" */
    public static String sizeInWords(List<BackupItem> tables) {
        long rows = tables.stream().mapToLong(table -> Math.max(0, table.rows)).sum();
        return Amounts.count(tables.size(), "table") + ", " + Amounts.count(rows, "row") + ", "
                + Amounts.bytes(bytesIn(tables)) + " on the server";
    }

    /** A warning if the rows of these tables would take hours to back up through this machine. */
    public static Optional<Note> adviceOn(List<BackupItem> tables) {
        return Optional.of(Note.warning(Amounts.bytes(bytesIn(tables)) + " would travel through this machine.")
                        .with(Remedy.of("A server-side backup is faster for that much.", Action.SERVER_SIDE_BACKUP)))
                .filter(advice -> bytesIn(tables) >= LARGE);
    }

    public boolean hasRows() {
        return whyNoRows.isEmpty();
    }

    /** "1,200 rows, 34 kB", "3 parts, 34 kB", or nothing. */
    public String extent() {
        return !hasRows()
                ? ""
                : (parts > 0 ? Amounts.count(parts, "part") + ", " : rows >= 0 ? Amounts.count(rows, "row") + ", " : "")
                        + Amounts.bytes(bytes);
    }

    /** The size of its rows, or why the backup has none. Empty for a view or a dictionary. */
    public String rowsInWords() {
        return hasRows()
                ? extent()
                : id.isTable() && ObjectKind.ofEngine(engine) == ObjectKind.TABLE ? "No rows. " + whyNoRows : "";
    }

    /** Damage to the accounts must not keep the user from the tables. Verifying the backup names it. */
    private static Stream<ObjectId> accountsIn(Backup backup) {
        try {
            return backup.access().stream()
                    .filter(account -> !account.inConfiguration())
                    .map(AccessEntity::id)
                    .sorted();
        } catch (DamagedBackup damage) {
            return Stream.empty();
        }
    }

    private static BackupItem from(Row row) {
        return new BackupItem(
                ObjectId.of(row.table("name")), row.string("engine"), 0, row.number("bytes"), row.number("rows"), "");
    }

    private static BackupItem sumOf(ObjectId id, String engine, List<BackupItem> holders) {
        int parts = holders.stream().mapToInt(BackupItem::parts).sum();
        boolean counted = holders.stream().allMatch(holder -> holder.rows >= 0);
        long rows = counted ? holders.stream().mapToLong(BackupItem::rows).sum() : SavedPartition.UNCOUNTED;
        return new BackupItem(id, engine, parts, bytesIn(holders), rows, "");
    }

    private static long bytesIn(List<BackupItem> tables) {
        return tables.stream().mapToLong(BackupItem::bytes).sum();
    }

    private static BackupItem of(ObjectId id, Backup backup) {
        if (!id.isTable()) {
            Optional<DatabaseEntry> database = id.isGlobal() ? Optional.empty() : backup.database(id.database());
            return new BackupItem(id, database.map(DatabaseEntry::engine).orElse(""));
        }
        TableEntry table = backup.table(id.table()).orElseThrow();
        List<BackupItem> series = backup.seriesTablesOf(table).stream()
                .map(inner -> of(ObjectId.of(inner.name()), backup))
                .filter(BackupItem::hasRows)
                .toList();
        if (!series.isEmpty()) {
            return sumOf(id, table.engine(), series);
        }
        TableData data = backup.dataOf(id.table());
        if (data instanceof TableData.NoRows none) {
            return new BackupItem(id, table.engine(), 0, 0, SavedPartition.UNCOUNTED, none.reason());
        }
        if (data instanceof TableData.NativePieces pieces) {
            List<SavedPartition> partitions = pieces.saved().slices();
            return new BackupItem(
                    id, table.engine(), 0, SavedPartition.bytesIn(partitions), SavedPartition.rowsIn(partitions), "");
        }
        List<DataPart> parts = data.parts();
        long bytes = parts.stream().mapToLong(DataPart::bytes).sum();
        return new BackupItem(
                id, table.engine(), parts.size(), bytes, parts.isEmpty() ? 0 : SavedPartition.UNCOUNTED, "");
    }
}
