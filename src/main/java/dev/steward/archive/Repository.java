package dev.steward.archive;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.json.JsonReader;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place that holds one folder per backup: ch-backup's {@code path_root}. */
public final class Repository {
    private static final long LARGEST_LIGHT_CATALOGUE = 16_000_000;
    private static final Comparator<BackupSummary> NEWEST_FIRST = Comparator.comparing(
                    (BackupSummary backup) -> requireNonNullElse(backup.startedAt(), Instant.MIN))
            .thenComparing(BackupSummary::name)
            .reversed();

    private final Storage storage;
    private final @Nullable Cipher cipher;
    private final boolean configuredForChBackup;

    /**
     * @param cipher opens what is encrypted, and encrypts all that is written
     * @param configuredForChBackup whether ch-backup's configuration names this place
     */
    public Repository(Storage storage, @Nullable Cipher cipher, boolean configuredForChBackup) {
        this.storage = storage;
        this.cipher = cipher;
        this.configuredForChBackup = configuredForChBackup;
    }

    public static Repository inFolder(Path folder) {
        return new Repository(new FolderStorage(folder), null, false);
    }

    /** Also takes the folder of one backup, or one database's tarball. Those can only be read. */
    public static Repository at(Path path, @Nullable Cipher cipher) {
        Path place = path.toAbsolutePath().normalize();
        Storage storage = Files.isRegularFile(place)
                ? SingleTarball.at(place, cipher)
                : Files.exists(place.resolve(BackupPaths.LIGHT_CATALOGUE))
                        ? SingleBackupStorage.at(place)
                        : new FolderStorage(place);
        return new Repository(storage, cipher, false);
    }

    public String location() {
        return storage.location();
    }

    public boolean encrypts() {
        return cipher != null;
    }

    /** Empty without a key. */
    public String keyId() {
        return cipher == null ? "" : cipher.keyId();
    }

    /** Whether every object of one of Steward's backups is as it was written. That needs no key. */
    public boolean isIntact(BackupSummary backup, Job job) {
        var keys = new BackupPaths(backup.name());
        try {
            var objects = new BackupObjects(storage, keys, manifestOf(backup, keys), null);
            objects.manifest()
                    .objects()
                    .keySet()
                    .forEach(key -> objects.read(
                            backup.name() + "/" + key,
                            ContentType.BYTES,
                            BackupObjects.Sealed.NO,
                            Long.MAX_VALUE,
                            job,
                            (stored, encrypted) -> true));
            return true;
        } catch (DamagedBackup damage) {
            return false;
        }
    }

    /** Of a backup that is damaged or unfinished, one that says nothing. */
    public Manifest manifestOf(BackupSummary backup) {
        try {
            return manifestOf(backup, new BackupPaths(backup.name()));
        } catch (DamagedBackup damage) {
            return Manifest.NONE;
        }
    }

    /** Backups in every state, newest first. One that cannot be read is listed as such and hides no other. */
    public List<BackupSummary> list(Job job) {
        job.begin("Listing " + location());
        List<String> names = storage.prefixes();
        job.begin("Listing " + location(), names.size(), Progress.Unit.ITEMS);
        List<BackupSummary> backups = Parallel.map(names, Storage.PARALLEL_REQUESTS, job, name -> {
                    job.advance(1);
                    return summaryOf(name);
                })
                .stream()
                .flatMap(Optional::stream)
                .sorted(NEWEST_FIRST)
                .toList();
        if (backups.isEmpty() && storage.exists(BackupPaths.LIGHT_CATALOGUE)) {
            throw new BadInput(location() + " is one backup.", "Name the prefix above it, which holds all of them.");
        }
        return backups;
    }

    /** A folder comes into being with its first backup. */
    public List<BackupSummary> listIfThere(Job job) {
        return storage instanceof FolderStorage folder && !folder.isThere() ? List.of() : list(job);
    }

    /** Whether ch-backup keeps backups here too, or is set up to. */
    public boolean isShared(Job job) {
        return isShared(listIfThere(job));
    }

    public boolean isShared(List<BackupSummary> listed) {
        return configuredForChBackup || listed.stream().anyMatch(backup -> backup.isReadable() && !backup.isStewards());
    }

    public BackupSummary summary(String name) {
        return summaryOf(storage.requireInside(name))
                .orElseThrow(() -> new Failure(
                        "There is no backup named " + name + " in " + location() + ".",
                        "List the backups there and choose one of them."));
    }

    public Backup open(String name) {
        BackupSummary summary = summary(name);
        if (!summary.isReadable()) {
            throw new Failure(
                    "Backup " + name + " cannot be read. " + summary.error(),
                    "Use another backup, or another copy of this one.");
        }
        var keys = new BackupPaths(name);
        Manifest manifest = manifestOf(summary, keys);
        var objects = new BackupObjects(
                storage,
                keys,
                manifest,
                cipher == null || manifest.chunkSize() == 0 ? cipher : cipher.withChunkSize(manifest.chunkSize()));
        BackupObjects.Sealed sealing = !summary.isStewards()
                ? BackupObjects.Sealed.PERHAPS
                : summary.traits().encrypted() ? BackupObjects.Sealed.YES : BackupObjects.Sealed.NO;
        CatalogueReader.Result full = objects.read(
                        keys.fullCatalogue(),
                        ContentType.JSON,
                        sealing,
                        BackupObjects.LARGEST,
                        Job.unwatched(),
                        (plain, encrypted) -> CatalogueReader.read(name, plain, encrypted))
                .orElseThrow(() -> objects.damaged(keys.fullCatalogue(), "is missing"));
        if (summary.isComplete() && !full.summary().isComplete()) {
            throw objects.damaged(
                    keys.fullCatalogue(), "says " + full.summary().state() + ", and the light catalogue says created");
        }
        return new Backup(summary, full, full.encrypted() ? objects.withProvenKey() : objects);
    }

    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9_-]{1,200}")) {
            throw new BadInput(
                    "\"" + name + "\" cannot be a backup's name.",
                    "Use letters, digits, - and _ only, as ch-backup does.");
        }
    }

    /** Reserves the name. Until the writer finishes, the backup is listed as {@code creating}. */
    public BackupWriter begin(BackupSummary summary) {
        checkName(summary.name());
        if (!storage.claim(summary.name())) {
            throw new Refusal(
                    "The name " + summary.name() + " is taken in " + location() + ".",
                    "Choose another name; a backup is never overwritten.");
        }
        return new BackupWriter(storage, cipher, summary);
    }

    /** Goes on with an unfinished backup. What describes its earlier state goes first. */
    public BackupWriter resume(BackupSummary summary) {
        requireKnownFormat(summary);
        storage.delete(new BackupPaths(summary.name()).manifest());
        return new BackupWriter(storage, cipher, summary);
    }

    /** What the writer of an unfinished backup kept through {@link PieceWriter#begin}. */
    public Optional<JsonNode> requestOf(BackupSummary backup) {
        var keys = new BackupPaths(backup.name());
        return new BackupObjects(storage, keys, Manifest.NONE, cipher)
                .forRows()
                .readJson(
                        keys.request(),
                        backup.traits().encrypted() ? BackupObjects.Sealed.YES : BackupObjects.Sealed.NO)
                .map(json -> Manifest.requireKnown(backup.name(), json, PieceWriter.FORMAT));
    }

    /** The backup first says that it is going, and says so until it is gone. */
    public void delete(BackupSummary shown) {
        requireStewards(shown);
        if (!summary(shown.name()).equals(shown)) {
            throw new Refusal("Backup " + shown.name() + " has changed since it was shown.", "Look at it again.");
        }
        requireKnownFormat(shown);
        String light = new BackupPaths(shown.name()).lightCatalogue();
        try {
            storage.write(
                    light,
                    CatalogueJson.write(
                            shown.in(BackupSummary.DELETING, shown.endedAt(), shown.bytes(), ""),
                            storage.pathRoot(),
                            Catalogue.empty()));
        } catch (Failure full) {
            // A full disk must not stand in the way of making room. Without this file it is no backup either.
            storage.delete(light);
        }
        Parallel.forEach(
                storage.keys(shown.name()).stream()
                        .filter(key -> !key.equals(light))
                        .toList(),
                Storage.PARALLEL_REQUESTS,
                Job.unwatched(),
                storage::delete);
        storage.deleteAll(shown.name());
        if (storage.exists(light)) {
            throw new Failure("Backup " + shown.name() + " is still there.", "Delete it again.");
        }
    }

    public static void requireStewards(BackupSummary backup) {
        if (!backup.isStewards()) {
            throw new Refusal(
                    backup.isReadable()
                            ? "Steward did not write backup " + backup.name() + ", and others may link to its parts."
                            : "Backup " + backup.name() + " cannot be read, so Steward cannot tell who wrote it.",
                    "Delete it with ch-backup, or by hand.");
        }
    }

    /** In a later format, other backups may depend on this one. Damage is no reason to keep it as it is. */
    private void requireKnownFormat(BackupSummary backup) {
        manifestOf(backup);
    }

    private Optional<BackupSummary> summaryOf(String name) {
        var keys = new BackupPaths(name);
        try {
            return readJson(keys, keys.lightCatalogue(), LARGEST_LIGHT_CATALOGUE)
                    .map(json -> CatalogueJson.readSummary(name, json));
        } catch (NeedsSecret forAll) {
            throw forAll;
        } catch (Failure failure) {
            return Optional.of(BackupSummary.unreadable(name, failure.problem()));
        }
    }

    private Manifest manifestOf(BackupSummary summary, BackupPaths keys) {
        Optional<Manifest> found = summary.isStewards()
                ? readJson(keys, keys.manifest(), BackupObjects.LARGEST)
                        .map(json -> Manifest.fromJson(keys.backup(), json))
                : Optional.empty();
        if (found.isEmpty() && summary.isStewards() && summary.isComplete()) {
            throw new DamagedBackup(keys.backup(), "steward.json is missing");
        }
        return found.orElse(Manifest.NONE);
    }

    private Optional<JsonNode> readJson(BackupPaths keys, String key, long largest) {
        return new BackupObjects(storage, keys, Manifest.NONE, null)
                .read(
                        key,
                        ContentType.JSON,
                        BackupObjects.Sealed.NO,
                        largest,
                        Job.unwatched(),
                        (plain, encrypted) -> JsonReader.read(plain.readAllBytes()));
    }
}
