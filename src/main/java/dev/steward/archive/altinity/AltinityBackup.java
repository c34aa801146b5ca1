package dev.steward.archive.altinity;

import static dev.steward.archive.DamagedBackup.unlessDamaged;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.Rows;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An open backup of clickhouse-backup. Opening reads the file of every table, because only the statement gives a table's engine. */
final class AltinityBackup implements Backup {
    private static final Pattern LIGHTWEIGHT_UPDATES = Pattern.compile("enable_block_number_column = (1|true)");

    private final BackupInfo info;
    private final BackupFolder folder;
    private final ServerObjects others;
    private final Inventory inventory;
    private final Map<TableName, TableData> data = new ConcurrentHashMap<>();

    AltinityBackup(BackupInfo info, BackupFolder folder, Job job) {
        this.info = info;
        this.folder = folder;
        others = new ServerObjects(folder);
        job.begin("Reading the tables of " + info.name(), folder.tableNames().size(), Progress.Unit.ITEMS);
        inventory = others.inventoryWith(Parallel.map(folder.tableNames(), Storage.PARALLEL_REQUESTS, job, table -> {
            job.advance(1);
            return entryOf(table);
        }));
    }

    @Override
    public BackupInfo info() {
        return info;
    }

    @Override
    public Inventory inventory() {
        return inventory;
    }

    @Override
    public String statementOf(ObjectId id) {
        return id.isTable() ? folder.table(id.table()).json().query() : others.statementOf(id);
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return others.statementOf(entity);
    }

    @Override
    public TableData dataOf(TableName table) {
        TableEntry holder = holderOf(table(table).orElseThrow());
        return data.computeIfAbsent(holder.name(), first -> findData(holder));
    }

    @Override
    public Encryption encryption() {
        return Encryption.NONE;
    }

    @Override
    public List<String> gaps() {
        var gaps = new ArrayList<>(others.gaps());
        if (folder.json().version().matches("v?2\\.6\\.([6-9]|1[0-8])")) {
            gaps.add(
                    "Versions 2.6.6 to 2.6.18 of clickhouse-backup saved two backslashes in a statement as one. Check the statements that have any.");
        }
        return gaps;
    }

    @Override
    public Verification verify(Job job) {
        Verification result = Verification.of(this, job, (parts, report) -> {
            others.damage().forEach(report);
            folder.tableNames().stream()
                    .flatMap(table -> dataOf(table).parts().stream())
                    .flatMap(part ->
                            part instanceof AltinityPart listed ? listed.brokenChain().stream() : Stream.empty())
                    .forEach(report);
            Verification.checkEach(parts, report, job);
        });
        return result.withNote(
                "clickhouse-backup records no checksum of a statement or of a part's list of columns, so a changed byte there can go unnoticed.");
    }

    private TableData findData(TableEntry table) {
        StoredTable stored;
        try {
            stored = folder.table(table.name());
        } catch (DamagedBackup damage) {
            return TableData.NoRows.unsaved(damage.problem());
        }
        TableJson json = stored.json();
        if (table.kind() != ObjectKind.TABLE) {
            return lacksInnerTable(table) && !info.traits().schemaOnly()
                    ? TableData.NoRows.unsaved("Its inner table is not in the backup.")
                    : TableData.NoRows.NOT_A_TABLE;
        }
        if (info.traits().schemaOnly()) {
            return TableData.NoRows.SCHEMA_ONLY;
        }
        if (!table.engine().endsWith("MergeTree")) {
            return ServerObjects.parse(json.query()).map(Rows::areIn).orElse(true)
                            || !stored.entries().isEmpty()
                    ? TableData.NoRows.unsaved("clickhouse-backup saves only the rows of MergeTree tables.")
                    : TableData.NoRows.NOT_A_TABLE;
        }
        if (json.metadataOnly()) {
            return TableData.NoRows.unsaved(
                    "Only its definition was saved here. The backup of another replica may hold its rows.");
        }
        var parts = new ArrayList<DataPart>();
        stored.entries().forEach(entry -> parts.add(new AltinityPart(name(), entry)));
        json.brokenParts().values().stream()
                .flatMap(List::stream)
                .forEach(part ->
                        parts.add(new LeftOutPart(part.name(), "were broken, and clickhouse-backup left them out")));
        stored.skippedDisks()
                .forEach(disk ->
                        parts.add(new LeftOutPart("all on disk " + disk, "were left out by clickhouse-backup")));
        if (parts.isEmpty() && json.totalBytes() > 0) {
            return TableData.NoRows.unsaved(
                    "The table had " + Amounts.bytes(json.totalBytes())
                            + ", but the backup lists no parts. Either no partition of it was chosen, or clickhouse-backup could not see the server's disks.");
        }
        // Only this setting hints at lightweight updates.
        boolean mayLackUpdates =
                !parts.isEmpty() && LIGHTWEIGHT_UPDATES.matcher(json.query()).find();
        String warning = json.name()
                + " allows lightweight updates. clickhouse-backup does not save those that were not yet merged, so some rows may have older values.";
        return new TableData.DataParts(List.copyOf(parts), mayLackUpdates ? List.of(warning) : List.of());
    }

    private boolean lacksInnerTable(TableEntry view) {
        return view.kind() == ObjectKind.MATERIALIZED_VIEW
                && ServerObjects.parse(statementOf(ObjectId.of(view.name())))
                        .filter(definition ->
                                !InnerTables.of(view.name(), definition).isEmpty())
                        .isPresent();
    }

    /** A table whose file is damaged is listed all the same, and the damage shows when its statement is read. */
    private TableEntry entryOf(TableName table) {
        return TableEntry.of(
                table, unlessDamaged(() -> statementOf(ObjectId.of(table))).flatMap(ServerObjects::parse));
    }
}
