package dev.steward.archive;

import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a backup of one {@code <database>.tar}, by working out the catalogue that it lacks. */
final class SingleTarball {
    private final Path file;
    private final String name;
    private final BackupPaths keys;
    private final Catalogue catalogue = Catalogue.empty();
    private final Map<String, String> databases = new TreeMap<>();

    private SingleTarball(Path file) {
        this.file = file;
        name = String.valueOf(file.getFileName()).replaceFirst("\\.tar$", "");
        keys = new BackupPaths(name);
    }

    static SingleBackupStorage at(Path file, @Nullable Cipher cipher) {
        if (!file.toString().endsWith(".tar") || file.endsWith(".tar")) {
            throw new BadInput(
                    file + " is neither a folder of backups nor a .tar file.",
                    "Name a repository, one backup's folder, or a tarball from its metadata folder.");
        }
        return new SingleTarball(file).read(cipher);
    }

    private SingleBackupStorage read(@Nullable Cipher cipher) {
        var folder = new FolderStorage(LocalFiles.parentOf(file));
        var source = new BackupObjects(
                new SingleBackupStorage(folder.location(), name, key -> folder.open(name + ".tar")),
                keys,
                Manifest.NONE,
                cipher);
        String database = BackupPaths.unescape(name);
        var tables = new TreeMap<String, String>();
        boolean encrypted = source.read(
                        name + "/" + name + ".tar",
                        ContentType.TAR,
                        BackupObjects.Sealed.PERHAPS,
                        BackupObjects.LARGEST,
                        Job.unwatched(),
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
        var summary = new BackupSummary(
                name,
                BackupSummary.CREATED,
                time,
                time,
                new BackupSummary.Origin("", "", ""),
                new BackupSummary.Traits(true, encrypted, BackupPaths.TAR_LAYOUT, "", "", false, "", false),
                file.toFile().length(),
                "");
        var made = new HashMap<String, Content>();
        made.put(keys.lightCatalogue(), CatalogueJson.write(summary, "", Catalogue.empty()));
        made.put(keys.fullCatalogue(), CatalogueJson.write(summary, "", catalogue));
        made.put(keys.tablesTar(database), out -> StatementTar.write(tables, time, out));
        made.put(keys.databasesTar(), out -> StatementTar.write(databases, time, out));
        return new SingleBackupStorage(
                file.toString(), name, key -> Optional.ofNullable(made.get(key)).map(SingleTarball::streamOf));
    }

    /** False for a database's own statement, as in {@code databases.tar}. */
    private boolean add(String database, String member, String statement) {
        Definition definition;
        try {
            definition = Definition.parse(statement);
        } catch (NotADefinition e) {
            throw new BadInput(
                    file + " is no tarball of statements: " + member + " cannot be used, because " + e.reason() + ".",
                    "Choose a file from a backup's metadata folder.");
        }
        if (definition.kind() == ObjectKind.DATABASE) {
            catalogue
                    .databases()
                    .put(
                            member,
                            new DatabaseEntry(member, definition.engine(), null, definition.uuid(), new TreeMap<>()));
            return false;
        }
        databases.put(database, "CREATE DATABASE _");
        catalogue
                .databases()
                .computeIfAbsent(database, absent -> new DatabaseEntry(database, "Atomic", null, null, new TreeMap<>()))
                .tables()
                .put(
                        member,
                        new TableEntry(
                                new TableName(database, member), definition.engine(), definition.uuid(), List.of()));
        return true;
    }

    private static InputStream streamOf(Content content) {
        var bytes = new ByteArrayOutputStream();
        try {
            content.writeTo(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }
}
