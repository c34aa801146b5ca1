package dev.steward.archive.chbackup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableEntry;
import dev.steward.archive.crypto.Cipher;
import dev.steward.failure.BadInput;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.MemoryStorage;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Presents one {@code <database>.tar} as a backup, by making up the catalogue that it lacks. */
final class SingleTarball {
    private final Path file;
    private final String name;
    private final BackupPaths paths;
    private final Inventory inventory = Inventory.empty();
    private final Map<String, String> databases = new TreeMap<>();

    private SingleTarball(Path file) {
        this.file = file;
        name = String.valueOf(file.getFileName()).replaceFirst("\\.tar$", "");
        paths = new BackupPaths(name);
    }

    static Storage open(Path file, @Nullable BackupKey key) {
        return new SingleTarball(file).read(key == null ? null : new Cipher(key));
    }

    private Storage read(@Nullable Cipher cipher) {
        var folder = new FolderStorage(LocalFiles.parentOf(file));
        var source = new BackupFiles(
                key -> folder.open(name + ".tar"), folder.location(), paths, Manifest.NONE, cipher, false);
        String database = BackupPaths.unescape(name);
        var tables = new TreeMap<String, String>();
        boolean encrypted = source.read(
                        name + "/" + name + ".tar",
                        ContentType.TAR,
                        BackupFiles.Encrypted.PERHAPS,
                        (plain, wasEncrypted) -> {
                            StatementTar.read(plain)
                                    .forEach((member, statement) -> (add(database, member, statement)
                                                    ? tables
                                                    : databases)
                                            .put(member, statement));
                            return wasEncrypted;
                        })
                .orElseThrow();

        Instant time = Instant.ofEpochMilli(file.toFile().lastModified());
        var info = new BackupInfo(
                name,
                ChBackupFormat.NAME,
                BackupInfo.State.COMPLETE,
                time,
                time,
                BackupInfo.Origin.UNKNOWN,
                new BackupInfo.Traits(true, encrypted, BackupPaths.TAR_LAYOUT, "", "", false, "", false),
                file.toFile().length(),
                "");
        var made = new MemoryStorage(file.toString());
        made.write(
                paths.lightCatalogue(),
                Catalogue.of(info, "", Inventory.empty()).toContent());
        made.write(paths.fullCatalogue(), Catalogue.of(info, "", inventory).toContent());
        made.write(paths.tablesTar(database), out -> StatementTar.write(tables, time, out));
        made.write(paths.databasesTar(), out -> StatementTar.write(databases, time, out));
        return made;
    }

    /** Returns whether the member is a table. The members of {@code databases.tar} are databases. */
    private boolean add(String database, String member, String statement) {
        Definition definition;
        try {
            definition = Definition.parse(statement);
        } catch (NotADefinition e) {
            throw new BadInput(
                    file + " is not a tarball of statements: " + member + " cannot be used, because " + e.reason()
                            + ".",
                    "Choose a file from a backup's metadata folder.");
        }
        if (definition.kind() == ObjectKind.DATABASE) {
            inventory
                    .databases()
                    .put(
                            member,
                            new DatabaseEntry(member, definition.engine(), null, definition.uuid(), new TreeMap<>()));
            return false;
        }
        databases.put(database, "CREATE DATABASE _");
        inventory
                .databases()
                .computeIfAbsent(database, absent -> new DatabaseEntry(database, "Atomic", null, null, new TreeMap<>()))
                .tables()
                .put(member, new TableEntry(new TableName(database, member), definition.engine(), definition.uuid()));
        return true;
    }
}
