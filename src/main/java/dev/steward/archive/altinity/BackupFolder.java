package dev.steward.archive.altinity;

import static java.util.stream.Collectors.toCollection;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.Once;
import dev.steward.archive.files.StoredJson;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One backup in a chain of increments. Its base and its tables are read when they are first needed. */
final class BackupFolder {
    private final StoredFiles files;
    private final List<Storage> elsewhere;
    private final String name;
    private final BackupJson json;
    private final Set<String> dependants;
    private final Set<TableName> listed;
    private final Once.Each<TableName, StoredTable> tables = new Once.Each<>();
    private final Once<Optional<BackupFolder>> base = new Once<>(this::readBase);
    private final Once<Optional<Storage>> objects = new Once<>(this::findObjects);

    private BackupFolder(
            StoredFiles files, List<Storage> elsewhere, String name, BackupJson json, Set<String> dependants) {
        this.files = files;
        this.elsewhere = elsewhere;
        this.name = name;
        this.json = json;
        this.dependants = dependants;
        listed = json.tables().stream().map(BackupJson.Table::name).collect(toCollection(LinkedHashSet::new));
    }

    /** Empty if the folder has no {@code metadata.json}. A base is looked for beside its increment, and then elsewhere. */
    static Optional<BackupFolder> read(Storage storage, List<Storage> elsewhere, String name) {
        return read(new StoredFiles(storage, name), elsewhere, name, Set.of());
    }

    StoredFiles files() {
        return files;
    }

    /** The name of the folder, which may have been renamed. */
    String name() {
        return name;
    }

    BackupJson json() {
        return json;
    }

    Set<TableName> tableNames() {
        return listed;
    }

    /** For a table that the backup lists. Throws {@link DamagedBackup} if its file is missing or damaged. */
    StoredTable table(TableName table) {
        return tables.get(table, () -> readTable(table));
    }

    /** Empty for a full backup, and if the base is missing. */
    Optional<BackupFolder> base() {
        return base.get();
    }

    /** The tool's object_disk_path, if it is among the other places and has a folder for this backup. */
    Optional<Storage> objects() {
        return objects.get();
    }

    private Optional<Storage> findObjects() {
        return elsewhere.stream()
                .filter(place -> place.isThere()
                        && place.prefixes().contains(name)
                        && !place.exists(name + "/" + BackupJson.FILE))
                .findFirst();
    }

    /** For the backup that the user has opened, or a base of it. */
    static Optional<BackupFolder> read(
            StoredFiles files, List<Storage> elsewhere, String name, Set<String> dependants) {
        return files.json(
                        name + "/" + BackupJson.FILE,
                        in -> StoredJson.read(in, BackupJson.class).requireValid())
                .map(json -> new BackupFolder(files, elsewhere, name, json, dependants));
    }

    private Optional<BackupFolder> readBase() {
        if (!json.isIncrement()) {
            return Optional.empty();
        }
        var chain = new HashSet<>(dependants);
        chain.add(name);
        if (json.requiredBackup().contains("/") || chain.contains(json.requiredBackup())) {
            throw files.damaged(name + "/" + BackupJson.FILE, "names a base that cannot be the base of this backup");
        }
        List<Storage> places = Stream.concat(Stream.of(files.storage()), elsewhere.stream())
                .distinct()
                .toList();
        return places.stream()
                .flatMap(place ->
                        read(new StoredFiles(place, files.opened()), places, json.requiredBackup(), chain).stream())
                .findFirst();
    }

    private StoredTable readTable(TableName table) {
        for (Escaping escaping : Escaping.values()) {
            Optional<TableJson> found = files.json(keyOf(table, escaping), in -> {
                TableJson read = StoredJson.read(in, TableJson.class);
                if (!read.name().equals(table)) {
                    throw new MalformedFile("does not describe " + table);
                }
                return read;
            });
            if (found.isPresent()) {
                return new StoredTable(this, escaping, found.get());
            }
        }
        throw files.damaged(keyOf(table, Escaping.CURRENT), "is missing");
    }

    private String keyOf(TableName table, Escaping escaping) {
        return name + "/metadata/" + escaping.of(table) + ".json";
    }
}
