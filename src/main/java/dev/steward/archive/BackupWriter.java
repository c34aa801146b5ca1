package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one backup. It is complete only when the last catalogue write says so. */
public final class BackupWriter {
    /** Statements wait until they come to this, so that most backups are written in one go with a known size. */
    private static final long MOST_WAITING = 32 << 20;

    private final Storage storage;
    private final @Nullable Cipher cipher;
    private final BackupSummary summary;
    private final BackupPaths keys;
    private final PieceWriter pieces;
    private final Catalogue catalogue = Catalogue.empty();
    private final Map<String, String> databaseStatements = new TreeMap<>();
    private final List<Waiting> waiting = new ArrayList<>();
    private final SortedMap<String, Manifest.StoredObject> written = new ConcurrentSkipListMap<>();
    private final Set<String> foldedKeys = new HashSet<>();

    /** What the storage held just before a backup with rows was finished. */
    private List<String> listed = List.of();

    private boolean deleted;

    /** An object that is ready to be written, and its exact size in the storage. */
    private record Waiting(String key, long size, Content content) {}

    BackupWriter(Storage storage, @Nullable Cipher cipher, BackupSummary summary) {
        this.storage = storage;
        this.cipher = cipher;
        this.summary = summary;
        this.keys = new BackupPaths(summary.name());
        pieces = new PieceWriter(new BackupObjects(storage, keys, Manifest.NONE, cipher), written);
    }

    /** In the tar layout, a database named {@code databases} would overwrite the list of databases. */
    public static String layoutFor(Collection<String> databases) {
        return databases.contains(BackupPaths.CLASHING_DATABASE) ? BackupPaths.LEGACY_LAYOUT : BackupPaths.TAR_LAYOUT;
    }

    public void start() {
        storage.write(keys.fullCatalogue(), encrypted(catalogue(summary, Catalogue.empty())));
        storage.write(keys.lightCatalogue(), catalogue(summary, Catalogue.empty()));
    }

    /** Takes a definition for each of the entry's tables, by name. */
    public void add(DatabaseEntry database, Definition definition, Map<String, Definition> tables, Job job) {
        var statements = new TreeMap<String, String>();
        tables.forEach((name, table) -> statements.put(name, table.stored()));
        queue(statements, keys.tablesTar(database.name()), table -> keys.legacyTable(database.name(), table), job);
        if (!database.name().equals("default")) {
            databaseStatements.put(database.name(), definition.stored());
        }
        catalogue.databases().put(database.name(), database);
    }

    public void add(ObjectId global, Definition definition, Job job) {
        queue(keys.global(global), definition.stored(), job);
        catalogue.globals().add(global);
    }

    public PieceWriter pieces() {
        return pieces;
    }

    public void add(RowIndex rows, Job job) {
        Set<String> used = rows.pieces().stream().map(SavedRows.Piece::key).collect(toSet());
        written.keySet().removeIf(key -> keys.isPiece(keys.absolute(key)) && !used.contains(key));
        queue(keys.rowIndex(), rows.toJson(), job);
    }

    public boolean isFull() {
        return waiting.stream().mapToLong(Waiting::size).sum() >= MOST_WAITING;
    }

    /** Writes what is waiting. */
    public void flush(Job job) {
        job.begin(
                "Writing " + summary.name(),
                waiting.stream().mapToLong(Waiting::size).sum(),
                Progress.Unit.BYTES);
        Parallel.forEach(waiting, 4, job, object -> writeRecorded(object.key(), object.content(), job));
        waiting.clear();
    }

    /** A backup from which anything was skipped ends as {@code failed}. */
    public void finish(
            Instant time, List<String> skipped, List<String> masked, List<String> gaps, BackupScope scope, Job job) {
        queue(databaseStatements, keys.databasesTar(), keys::legacyDatabase, job);
        flush(job);
        if (!summary.traits().schemaOnly()) {
            requireStillThere();
        }
        job.throwIfCancelled();
        String state = skipped.isEmpty() ? BackupSummary.CREATED : BackupSummary.FAILED;
        String why = skipped.isEmpty() ? "" : "Skipped: " + Amounts.some(skipped);
        writeRecorded(
                keys.fullCatalogue(),
                encrypted(catalogue(summary.in(state, time, 0, why), catalogue)),
                Job.unwatched());
        var manifest = new Manifest(written, cipher == null ? 0 : cipher.chunkSize(), skipped, masked, gaps, scope);
        storage.write(keys.manifest(), Content.of(manifest.toJson()));
        storage.write(
                keys.lightCatalogue(),
                catalogue(
                        summary.lacking(!masked.isEmpty(), !scope.unsaved().isEmpty())
                                .in(state, time, manifest.bytes(), why),
                        Catalogue.empty()));
    }

    /** Removes what only a later run would need, so it is for a backup that is complete and has been read back. */
    public void sweep() {
        Set<String> needed = folded(written.keySet().stream().map(keys::absolute));
        Parallel.forEach(
                listed.stream()
                        .filter(key ->
                                keys.isScaffolding(key) || (keys.isContent(key) && !needed.contains(folded(key))))
                        .toList(),
                Storage.PARALLEL_REQUESTS,
                Job.unwatched(),
                storage::delete);
    }

    /** Whether someone has deleted the backup meanwhile, so that there is nothing to go on from. */
    public boolean wasDeleted() {
        return deleted;
    }

    /** Leaves the finished pieces for a later run. If even this cannot be written, the backup stays {@code creating}. */
    public void suspend(Instant time, String why) {
        try {
            storage.write(
                    keys.lightCatalogue(),
                    catalogue(summary.in(BackupSummary.FAILED, time, 0, why), Catalogue.empty()));
        } catch (Failure full) {
            // The failure that led here is the one to report.
        }
    }

    /** Removes what was written. If even that fails, what stays behind does not say {@code created}. */
    public boolean discard() {
        try {
            storage.delete(keys.lightCatalogue());
            storage.deleteAll(summary.name());
            return true;
        } catch (Failure failure) {
            return false;
        }
    }

    private void queue(Map<String, String> statements, String tarKey, UnaryOperator<String> legacyKey, Job job) {
        if (summary.traits().layout().equals(BackupPaths.LEGACY_LAYOUT)) {
            statements.forEach((name, statement) -> queue(legacyKey.apply(name), statement, job));
        } else if (!statements.isEmpty()) {
            queue(
                    tarKey,
                    StatementTar.sizeOf(statements),
                    out -> StatementTar.write(statements, requireNonNull(summary.startedAt()), out),
                    job);
        }
    }

    private void queue(String key, String statement, Job job) {
        queue(key, statement.getBytes(UTF_8).length, Content.of(statement), job);
    }

    private void queue(String key, long plainSize, Content plain, Job job) {
        if (!foldedKeys.add(folded(key))) {
            flush(job);
            if (storage.exists(key)) {
                throw new Failure(
                        "Two names differ only in case, and " + storage.location() + " does not tell them apart: "
                                + keys.relative(key) + ".",
                        "Back them up one at a time, or to a case-sensitive disk.");
            }
        }
        waiting.add(new Waiting(key, cipher == null ? plainSize : cipher.storedSize(plainSize), encrypted(plain)));
    }

    private void writeRecorded(String key, Content content, Job job) {
        written.put(keys.relative(key), Manifest.StoredObject.write(storage, key, content, job));
    }

    /** Pieces are not read back, and a backup can be deleted or pruned while it is being written. */
    private void requireStillThere() {
        listed = storage.keys(summary.name());
        Set<String> present = folded(listed.stream());
        deleted = !listed.contains(keys.request());
        if (deleted || !present.containsAll(folded(written.keySet().stream().map(keys::absolute)))) {
            throw new Failure(
                    "Files of backup " + summary.name() + " were deleted while it was being written.",
                    "Find out what deletes them, and back up again.");
        }
    }

    private static Set<String> folded(Stream<String> keys) {
        return keys.map(BackupWriter::folded).collect(toSet());
    }

    /** A disk that ignores case lists the pieces of tables T and t under one of the two names. */
    private static String folded(String key) {
        return key.toLowerCase(Locale.ROOT);
    }

    private Content encrypted(Content plain) {
        return cipher == null ? plain : cipher.encrypting(plain);
    }

    private Content catalogue(BackupSummary state, Catalogue contents) {
        return CatalogueJson.write(state, storage.pathRoot(), contents);
    }
}
