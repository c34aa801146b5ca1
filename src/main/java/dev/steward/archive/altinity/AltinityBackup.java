package dev.steward.archive.altinity;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An open backup of clickhouse-backup. Opening reads the file of every table, because only the statement gives a table's engine. */
final class AltinityBackup implements Backup {
    private static final int FILES_AT_ONCE = 4;
    private static final Pattern LIGHTWEIGHT_UPDATES = Pattern.compile("enable_block_number_column = (1|true)");

    private final BackupInfo info;
    private final BackupFolder folder;
    private final Inventory inventory = Inventory.empty();
    private final Map<ObjectId, String> statements = new HashMap<>();
    private final Map<String, String> accessByUuid = new HashMap<>();
    private final Map<TableName, TableData> data = new ConcurrentHashMap<>();

    /** Damage to the access entities or the named collections must not keep the user from the tables. */
    private final List<DamagedBackup> faultsOfGlobals = new ArrayList<>();

    private final List<String> encryptedCollections = new ArrayList<>();

    AltinityBackup(BackupInfo info, BackupFolder folder) {
        this.info = info;
        this.folder = folder;
        BackupJson json = folder.json();
        json.databases().forEach(this::addDatabase);
        for (TableEntry table :
                Parallel.map(folder.tableNames(), Storage.PARALLEL_REQUESTS, Job.unwatched(), this::entryOf)) {
            String database = table.name().database();
            if (!inventory.databases().containsKey(database)) {
                addDatabase(new BackupJson.Database(database, "", ""));
            }
            requireNonNull(inventory.databases().get(database))
                    .tables()
                    .put(table.name().table(), table);
        }
        json.functions()
                .forEach(function -> addGlobal(
                        ObjectId.global(ObjectId.Group.FUNCTION, function.name()),
                        function.createQuery().replaceFirst("^CREATE OR REPLACE ", "CREATE ")));
        globalFiles("access", json.rbacSize() > 0).forEach(this::addAccess);
        globalFiles("named_collections", json.namedCollectionsSize() > 0).forEach(this::addNamedCollection);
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
        return id.isTable() ? folder.table(id.table()).json().query() : requireNonNull(statements.get(id));
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return requireNonNull(accessByUuid.get(entity.uuid()));
    }

    @Override
    public TableData dataOf(TableName table) {
        return data.computeIfAbsent(
                holderOf(table(table).orElseThrow()).name(),
                holder -> findData(table(holder).orElseThrow()));
    }

    @Override
    public Encryption encryption() {
        return Encryption.NONE;
    }

    @Override
    public List<String> gaps() {
        var gaps = new ArrayList<String>();
        faultsOfGlobals.forEach(
                fault -> gaps.add("Some access entities or named collections cannot be read. " + fault.problem()));
        if (!encryptedCollections.isEmpty()) {
            gaps.add("The server encrypted these named collections, so Steward cannot read them: "
                    + Amounts.some(encryptedCollections) + ".");
        }
        return gaps;
    }

    @Override
    public Verification verify(Job job) {
        Verification result = Verification.of(this, job, (parts, report) -> {
            faultsOfGlobals.forEach(report);
            folder.tableNames().stream()
                    .flatMap(table -> dataOf(table).parts().stream())
                    .flatMap(part ->
                            part instanceof AltinityPart listed ? listed.brokenChain().stream() : Stream.empty())
                    .forEach(report);
            Parallel.forEach(parts, FILES_AT_ONCE, job, part -> {
                try {
                    part.check(job);
                } catch (DamagedBackup damage) {
                    report.accept(damage);
                }
            });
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
            return parse(json.query()).map(Rows::areIn).orElse(true)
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
        return new TableData.DataParts(List.copyOf(parts), parts.isEmpty() ? List.of() : warningsOn(json));
    }

    /** Only this setting hints at lightweight updates. */
    private static List<String> warningsOn(TableJson table) {
        return LIGHTWEIGHT_UPDATES.matcher(table.query()).find()
                ? List.of(
                        table.name()
                                + " allows lightweight updates. clickhouse-backup does not save those that were not yet merged, so some rows may have older values.")
                : List.of();
    }

    private boolean lacksInnerTable(TableEntry view) {
        return view.kind() == ObjectKind.MATERIALIZED_VIEW
                && parse(statementOf(ObjectId.of(view.name())))
                        .filter(definition ->
                                !InnerTables.of(view.name(), definition).isEmpty())
                        .isPresent();
    }

    /** A table whose file is damaged is listed all the same, and the damage shows when its statement is read. */
    private TableEntry entryOf(TableName table) {
        Optional<Definition> definition;
        try {
            definition = parse(folder.table(table).json().query());
        } catch (DamagedBackup damage) {
            definition = Optional.empty();
        }
        return new TableEntry(
                table,
                definition.map(Definition::engine).orElse(""),
                definition.map(Definition::uuid).orElse(null));
    }

    private void addDatabase(BackupJson.Database database) {
        statements.put(
                ObjectId.ofDatabase(database.name()),
                database.query().isEmpty() ? "CREATE DATABASE _" : database.query());
        UUID uuid = parse(database.query()).map(Definition::uuid).orElse(null);
        inventory
                .databases()
                .put(
                        database.name(),
                        new DatabaseEntry(database.name(), database.engine(), null, uuid, new TreeMap<>()));
    }

    private void addGlobal(ObjectId id, String statement) {
        inventory.globals().add(id);
        statements.put(id, statement);
    }

    private void addAccess(String uuid, String statement) {
        GlobalFiles.entityOf(uuid, statement)
                .ifPresentOrElse(
                        entity -> {
                            inventory.access().add(entity);
                            accessByUuid.put(uuid, statement);
                            statements.put(entity.id(), statement);
                        },
                        () -> faultsOfGlobals.add(new DamagedBackup(
                                name(), "the file " + uuid + ".sql does not define an access entity")));
    }

    private void addNamedCollection(String file, String statement) {
        if (statement.startsWith("ENC")) {
            encryptedCollections.add(file);
            return;
        }
        parse(statement)
                .filter(definition -> definition.kind() == ObjectKind.NAMED_COLLECTION)
                .ifPresentOrElse(
                        definition -> addGlobal(
                                ObjectId.global(
                                        ObjectId.Group.NAMED_COLLECTION,
                                        definition.name().get(0)),
                                statement),
                        () -> faultsOfGlobals.add(new DamagedBackup(
                                name(), "the file " + file + ".sql does not define a named collection")));
    }

    private Map<String, String> globalFiles(String name, boolean declared) {
        try {
            return GlobalFiles.read(folder, name, declared);
        } catch (DamagedBackup damage) {
            faultsOfGlobals.add(damage);
            return Map.of();
        }
    }

    private static Optional<Definition> parse(String statement) {
        try {
            return Optional.of(Definition.parse(statement));
        } catch (NotADefinition damaged) {
            return Optional.empty();
        }
    }
}
