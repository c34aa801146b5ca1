package dev.steward.archive;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.Storage;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;

/** A place that holds one folder per backup: ch-backup's {@code path_root}. */
public final class Repository {
    private static final Comparator<BackupSummary> NEWEST_FIRST = Comparator.comparing(
                    (BackupSummary backup) -> requireNonNullElse(backup.startedAt(), Instant.MIN))
            .thenComparing(BackupSummary::name)
            .reversed();

    private final Storage storage;

    public Repository(Storage storage) {
        this.storage = storage;
    }

    public static Repository inFolder(Path folder) {
        return new Repository(new FolderStorage(folder));
    }

    /** Takes what a user typed. */
    public static Repository at(String location) {
        if (location.isBlank()) {
            throw new BadInput("No folder was named.", "Give the folder that holds one sub-folder per backup.");
        }
        if (location.contains("://")) {
            throw new BadInput("Backups can be kept only in a folder.", "Give the path of a local or mounted folder.");
        }
        try {
            return inFolder(Path.of(
                    location.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home")))));
        } catch (InvalidPathException e) {
            throw new BadInput("\"" + location + "\" is not a path on this system.", "Choose another folder.");
        }
    }

    public String location() {
        return storage.location();
    }

    /** Backups in every state, newest first. One that cannot be read is listed as such and hides no other. */
    public List<BackupSummary> list(Job job) {
        var backups = new ArrayList<BackupSummary>();
        for (String name : storage.prefixes()) {
            job.throwIfCancelled();
            summaryOf(name).ifPresent(backups::add);
        }
        if (backups.isEmpty() && storage.exists(Keys.LIGHT_CATALOGUE)) {
            throw new BadInput(
                    location() + " is one backup.",
                    "Choose the folder above it, which holds one sub-folder per backup.");
        }
        backups.sort(NEWEST_FIRST);
        return backups;
    }

    public Backup open(String name) {
        var keys = new Keys(name);
        BackupSummary summary = readSummary(keys)
                .orElseThrow(() -> new Failure(
                        "There is no backup named " + name + " in " + location() + ".",
                        "List that folder's backups and choose one of them."));
        if (!summary.isReadable()) {
            throw new Failure(
                    "Backup " + name + " cannot be read. " + summary.error(),
                    "Use another backup, or another copy of this one.");
        }
        var objects = new BackupObjects(storage, keys, manifestOf(keys));
        try {
            JsonNode catalogue = objects.readJson(keys.fullCatalogue())
                    .orElseThrow(() -> objects.damaged(keys.fullCatalogue(), "is missing"));
            return new Backup(summary, CatalogueJson.readDatabases(catalogue), keys, objects);
        } catch (InvalidJson e) {
            throw new Failure(
                    "The catalogue of backup " + name + " is encrypted or damaged.",
                    "Steward cannot open encrypted backups; restore those with ch-backup itself.");
        }
    }

    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9_-]{1,200}")) {
            throw new BadInput(
                    "\"" + name + "\" cannot be a backup's name.",
                    "Use letters, digits, - and _ only, as ch-backup does.");
        }
    }

    /** Reserves the name. Until the writer finishes, the backup is listed as {@code creating}. */
    public BackupWriter begin(BackupSummary summary, Set<String> databases) {
        checkName(summary.name());
        if (!storage.claim(summary.name())) {
            throw new Refusal(
                    "The name " + summary.name() + " is taken in " + location() + ".",
                    "Choose another name; a backup is never overwritten.");
        }
        return new BackupWriter(storage, summary, databases.contains(Keys.CLASHING_DATABASE));
    }

    private Optional<BackupSummary> summaryOf(String name) {
        try {
            return readSummary(new Keys(name));
        } catch (Failure failure) {
            return Optional.of(BackupSummary.unreadable(name, failure.problem()));
        }
    }

    private Optional<BackupSummary> readSummary(Keys keys) {
        try {
            return unchecked(keys)
                    .readJson(keys.lightCatalogue())
                    .map(json -> CatalogueJson.readSummary(keys.backup(), json));
        } catch (InvalidJson e) {
            return Optional.of(
                    BackupSummary.unreadable(keys.backup(), "Its light catalogue is not JSON: " + e.reason() + "."));
        }
    }

    private Manifest manifestOf(Keys keys) {
        try {
            return unchecked(keys)
                    .readJson(keys.manifest())
                    .map(json -> Manifest.fromJson(keys.backup(), json))
                    .orElse(Manifest.NONE);
        } catch (InvalidJson e) {
            throw unchecked(keys).damaged(keys.manifest(), "is not JSON");
        }
    }

    private BackupObjects unchecked(Keys keys) {
        return new BackupObjects(storage, keys, Manifest.NONE);
    }
}
