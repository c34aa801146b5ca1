package dev.steward.archive.chbackup;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableEntry;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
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
import dev.steward.text.Percent;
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
    private final Map<String, String> tables = new TreeMap<>();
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
        String database = Percent.decoded(name);
        BackupFiles.Parser<Boolean> sorting = (plain, wasEncrypted) -> {
            StatementTar.read(plain).forEach((member, statement) -> add(database, member, statement));
            return wasEncrypted;
        };
        boolean encrypted = source.read(name + "/" + name + ".tar", ContentType.TAR, Encrypted.PERHAPS, sorting)
                .orElseThrow();

        Instant time = Instant.ofEpochMilli(file.toFile().lastModified());
        var traits = BackupInfo.Traits.of(true, encrypted, BackupPaths.TAR_LAYOUT, false);
        var info = BackupInfo.complete(
                name,
                ChBackupFormat.NAME,
                time,
                BackupInfo.Origin.UNKNOWN,
                traits,
                file.toFile().length());
        var made = new MemoryStorage(file.toString());
        made.write(paths.lightCatalogue(), Catalogue.light(info, ""));
        made.write(paths.fullCatalogue(), Catalogue.full(info, "", inventory));
        made.write(paths.tablesTar(database), out -> StatementTar.write(tables, time, out));
        made.write(paths.databasesTar(), out -> StatementTar.write(databases, time, out));
        return made;
    }

    /** The members of {@code databases.tar} are databases. */
    private void add(String database, String member, String statement) {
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
            databases.put(member, statement);
            inventory.add(DatabaseEntry.empty(member, definition.engine(), definition.uuid()));
        } else {
            databases.put(database, Backup.PLAIN_DATABASE);
            tables.put(member, statement);
            inventory.databases().putIfAbsent(database, DatabaseEntry.empty(database, "Atomic", null));
            inventory.add(new TableEntry(new TableName(database, member), definition.engine(), definition.uuid()));
        }
    }
}
