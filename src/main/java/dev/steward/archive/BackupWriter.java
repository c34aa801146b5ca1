package dev.steward.archive;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.schema.Definition;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.Storage;
import java.security.DigestOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.commons.io.output.CountingOutputStream;

/** Writes one backup, a database at a time. It is complete only when the last catalogue write says so. */
public final class BackupWriter {
    private final Storage storage;
    private final BackupSummary summary;
    private final Keys keys;
    private final boolean legacyLayout;
    private final List<DatabaseEntry> databases = new ArrayList<>();
    private final Map<String, String> databaseStatements = new TreeMap<>();
    private final SortedMap<String, Manifest.StoredObject> written = new TreeMap<>();

    BackupWriter(Storage storage, BackupSummary summary, boolean legacyLayout) {
        this.storage = storage;
        this.summary = summary;
        this.keys = new Keys(summary.name());
        this.legacyLayout = legacyLayout;
    }

    public void start() {
        storage.write(keys.fullCatalogue(), catalogue(summary, List.of()));
        storage.write(keys.lightCatalogue(), catalogue(summary, List.of()));
    }

    /** Takes a definition for each of the entry's tables, by name. */
    public void add(DatabaseEntry database, Definition definition, Map<String, Definition> tables) {
        var statements = new TreeMap<String, String>();
        tables.forEach((name, table) -> statements.put(name, table.stored()));
        store(statements, keys.tablesTar(database.name()), table -> keys.legacyTable(database.name(), table));
        if (!database.name().equals("default")) {
            databaseStatements.put(database.name(), definition.stored());
        }
        databases.add(database);
    }

    /** A backup from which anything was skipped ends as {@code failed}. */
    public Manifest finish(Instant time, List<String> skipped, List<String> masked) {
        store(databaseStatements, keys.databasesTar(), keys::legacyDatabase);
        BackupSummary ended = skipped.isEmpty()
                ? summary.ended(BackupSummary.CREATED, time, "")
                : summary.ended(BackupSummary.FAILED, time, "Skipped: " + String.join(", ", skipped));
        writeRecorded(keys.fullCatalogue(), catalogue(ended, databases));
        var manifest = new Manifest(written, skipped, masked);
        storage.write(keys.manifest(), Content.of(manifest.toJson()));
        storage.write(keys.lightCatalogue(), catalogue(ended, List.of()));
        return manifest;
    }

    /** Removes what was written. If even that fails, what stays behind says {@code creating} or is not listed at all. */
    public boolean discard() {
        try {
            storage.deleteAll(summary.name());
            return true;
        } catch (Failure failure) {
            return false;
        }
    }

    private void store(Map<String, String> statements, String tarKey, UnaryOperator<String> legacyKey) {
        if (legacyLayout) {
            statements.forEach((name, statement) -> writeNew(legacyKey.apply(name), Content.of(statement)));
        } else if (!statements.isEmpty()) {
            writeNew(tarKey, out -> StatementTar.write(statements, requireNonNull(summary.startedAt()), out));
        }
    }

    private void writeNew(String key, Content content) {
        if (storage.exists(key)) {
            throw new Failure(
                    "Two names differ only in case, and " + storage.location() + " does not tell them apart: "
                            + keys.relative(key) + ".",
                    "Back them up one at a time, or to a case-sensitive disk.");
        }
        writeRecorded(key, content);
    }

    private void writeRecorded(String key, Content content) {
        storage.write(key, out -> {
            var digesting = new DigestOutputStream(out, Digests.sha256());
            var counting = new CountingOutputStream(digesting);
            content.writeTo(counting);
            written.put(
                    keys.relative(key),
                    new Manifest.StoredObject(counting.getByteCount(), Digests.hex(digesting.getMessageDigest())));
        });
    }

    private Content catalogue(BackupSummary state, List<DatabaseEntry> contents) {
        return Content.of(CatalogueJson.write(state, storage.pathRoot() + "/" + state.name(), contents));
    }
}
