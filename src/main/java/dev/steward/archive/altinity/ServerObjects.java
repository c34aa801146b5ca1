package dev.steward.archive.altinity;

import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.util.Objects.requireNonNull;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableEntry;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** What a backup holds besides its tables: databases, functions, named collections and access entities. */
final class ServerObjects {
    private final BackupFolder folder;
    private final Map<String, BackupJson.Database> databases = new HashMap<>();
    private final SortedMap<ObjectId, String> globals = new TreeMap<>();
    private final Map<AccessEntity, String> access = new LinkedHashMap<>();
    private final List<String> encryptedCollections = new ArrayList<>();

    /** Damage to the access entities or the named collections must not keep the user from the tables. */
    private final List<DamagedBackup> damage = new ArrayList<>();

    ServerObjects(BackupFolder folder) {
        this.folder = folder;
        BackupJson json = folder.json();
        json.databases().forEach(database -> databases.put(database.name(), database));
        json.functions()
                .forEach(function -> globals.put(
                        ObjectId.global(ObjectId.Group.FUNCTION, function.name()),
                        function.createQuery().replaceFirst("^CREATE OR REPLACE ", "CREATE ")));
        read("access", json.rbacSize() > 0).forEach(this::addAccess);
        read("named_collections", json.namedCollectionsSize() > 0).forEach(this::addNamedCollection);
    }

    Inventory inventoryWith(Collection<TableEntry> tables) {
        Inventory inventory = Inventory.empty();
        databases.keySet().forEach(name -> inventory.add(entryOf(name)));
        for (TableEntry table : tables) {
            inventory.databases().computeIfAbsent(table.name().database(), this::entryOf);
            inventory.add(table);
        }
        inventory.globals().addAll(globals.keySet());
        inventory.access().addAll(access.keySet());
        return inventory;
    }

    /** For anything but a table. */
    String statementOf(ObjectId id) {
        return switch (id.group()) {
            case DATABASE ->
                Optional.ofNullable(databases.get(id.database()))
                        .map(BackupJson.Database::query)
                        .filter(query -> !query.isEmpty())
                        .orElse(Backup.PLAIN_DATABASE);
            case ACCESS -> statementOf(AccessEntity.among(access.keySet(), id));
            default -> requireNonNull(globals.get(id));
        };
    }

    String statementOf(AccessEntity entity) {
        return requireNonNull(access.get(entity));
    }

    List<DamagedBackup> damage() {
        return damage;
    }

    List<String> gaps() {
        var gaps = new ArrayList<String>();
        damage.forEach(
                fault -> gaps.add("Some access entities or named collections cannot be read. " + fault.problem()));
        if (!encryptedCollections.isEmpty()) {
            gaps.add("The server encrypted these named collections, so Steward cannot read them: "
                    + Amounts.some(encryptedCollections) + ".");
        }
        return gaps;
    }

    /** Empty for a damaged statement. The damage is reported when someone asks for its definition. */
    static Optional<Definition> parse(String statement) {
        try {
            return Optional.of(Definition.parse(statement));
        } catch (NotADefinition damaged) {
            return Optional.empty();
        }
    }

    private DatabaseEntry entryOf(String name) {
        BackupJson.Database database = databases.getOrDefault(name, new BackupJson.Database(name, "", ""));
        UUID uuid = parse(database.query()).map(Definition::uuid).orElse(null);
        return DatabaseEntry.empty(name, database.engine(), uuid);
    }

    private void addAccess(String uuid, String statement) {
        GlobalFiles.entityOf(uuid, statement)
                .ifPresentOrElse(entity -> access.put(entity, statement), () -> undefined(uuid, "an access entity"));
    }

    private void addNamedCollection(String file, String statement) {
        if (statement.startsWith("ENC")) {
            encryptedCollections.add(file);
            return;
        }
        parse(statement)
                .filter(definition -> definition.kind() == ObjectKind.NAMED_COLLECTION)
                .map(definition -> ObjectId.global(
                        ObjectId.Group.NAMED_COLLECTION, definition.name().get(0)))
                .ifPresentOrElse(id -> globals.put(id, statement), () -> undefined(file, "a named collection"));
    }

    private void undefined(String file, String what) {
        damage.add(new DamagedBackup(folder.name(), "the file " + file + ".sql does not define " + what));
    }

    private Map<String, String> read(String name, boolean declared) {
        return unlessDamaged(() -> GlobalFiles.read(folder, name, declared), damage::add)
                .orElseGet(TreeMap::new);
    }
}
