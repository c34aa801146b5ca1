package dev.steward.archive;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A folder or an S3 prefix that holds backups, of any formats. */
public final class Repository {
    private static final List<BackupFormat> FORMATS =
            ServiceLoader.load(BackupFormat.class, BackupFormat.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
    private static final WritableFormat OWN_FORMAT = FORMATS.stream()
            .filter(WritableFormat.class::isInstance)
            .map(WritableFormat.class::cast)
            .findFirst()
            .orElseThrow();
    private static final Comparator<BackupInfo> NEWEST_FIRST = Comparator.comparing(
                    (BackupInfo backup) -> requireNonNullElse(backup.startedAt(), Instant.MIN))
            .thenComparing(BackupInfo::name)
            .reversed();

    private final BackupStore store;
    private final Storage storage;
    private final boolean configuredForOtherTool;

    /**
     * @param key opens encrypted backups, and encrypts all new ones
     * @param configuredForOtherTool whether the configuration of another backup tool names this storage
     */
    public Repository(Storage storage, @Nullable BackupKey key, boolean configuredForOtherTool) {
        this.store = new BackupStore(storage, key);
        this.storage = storage;
        this.configuredForOtherTool = configuredForOtherTool;
    }

    public static Repository inFolder(Path folder) {
        return new Repository(new FolderStorage(folder), null, false);
    }

    /** The path may also be the folder or the file of one backup. Such a repository can only be read. */
    public static Repository at(Path path, @Nullable BackupKey key) {
        Path absolute = path.toAbsolutePath().normalize();
        if (Files.isRegularFile(absolute)) {
            Storage contents = storageOfFile(absolute, key);
            return new Repository(
                    new SingleBackupStorage(
                            absolute.toString(), contents.prefixes().get(0), contents),
                    key,
                    false);
        }
        var folder = new FolderStorage(absolute);
        return new Repository(isOneBackup(folder) ? SingleBackupStorage.at(absolute) : folder, key, false);
    }

    public String location() {
        return storage.location();
    }

    public boolean encrypts() {
        return store.key() != null;
    }

    /** Empty without a key. */
    public String keyId() {
        return Optional.ofNullable(store.key()).map(BackupKey::id).orElse("");
    }

    /** Backups in every state, newest first. A backup that cannot be read is listed as unreadable, and hides no other. */
    public List<BackupInfo> list(Job job) {
        job.begin("Listing " + location());
        List<String> names = storage.prefixes();
        job.begin("Listing " + location(), names.size(), Progress.Unit.ITEMS);
        List<BackupInfo> backups = Parallel.map(names, Storage.PARALLEL_REQUESTS, job, name -> {
                    job.advance(1);
                    return recognize(name);
                })
                .stream()
                .flatMap(Optional::stream)
                .sorted(NEWEST_FIRST)
                .toList();
        if (backups.isEmpty() && isOneBackup(storage)) {
            throw new BadInput(location() + " is one backup.", "Name the prefix above it, which holds all backups.");
        }
        return backups;
    }

    /** Empty for a folder that does not exist yet. The first backup creates it. */
    public List<BackupInfo> listIfThere(Job job) {
        return storage instanceof FolderStorage folder && !folder.isThere() ? List.of() : list(job);
    }

    /** Whether another tool keeps backups here in the format that Steward writes, or is configured to. */
    public boolean isShared(List<BackupInfo> listed) {
        return configuredForOtherTool
                || listed.stream()
                        .anyMatch(backup -> backup.isReadable()
                                && !backup.isStewards()
                                && backup.format().equals(OWN_FORMAT.name()));
    }

    public boolean isShared(Job job) {
        return isShared(listIfThere(job));
    }

    public BackupInfo info(String name) {
        return recognize(storage.requireInside(name))
                .orElseThrow(() -> new Failure(
                        "There is no backup named " + name + " in " + location() + ".",
                        "List the backups there and choose one of them."));
    }

    public Backup open(String name) {
        BackupInfo info = info(name);
        if (!info.isReadable()) {
            throw new Failure(
                    "Backup " + name + " cannot be read. " + info.error(),
                    "Use another backup, or another copy of this one.");
        }
        return FORMATS.stream()
                .filter(format -> format.name().equals(info.format()))
                .findFirst()
                .orElseThrow()
                .open(store, info);
    }

    /** Whether every file of one of Steward's backups is as it was written. It needs no key. */
    public boolean isIntact(BackupInfo backup, Job job) {
        return OWN_FORMAT.isIntact(store, backup, job);
    }

    /** It needs no key. For a damaged or unfinished backup, and for another tool's, it is {@link Coverage#UNKNOWN}. */
    public Coverage coverageOf(BackupInfo backup) {
        return OWN_FORMAT.coverageOf(store, backup);
    }

    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9_-]{1,200}")) {
            throw new BadInput(
                    "\"" + name + "\" cannot be a backup's name.",
                    "Use only letters, digits, - and _, and at most 200 of them.");
        }
    }

    /** Reserves the name, so that no other process can write a backup under it. */
    public BackupWriter begin(NewBackup backup) {
        checkName(backup.name());
        if (!storage.claim(backup.name())) {
            throw new Refusal(
                    "The name " + backup.name() + " is taken in " + location() + ".",
                    "Choose another name. Steward never overwrites a backup.");
        }
        return OWN_FORMAT.begin(store, backup);
    }

    /** Continues the unfinished backup of the same name. */
    public BackupWriter resume(NewBackup backup) {
        return OWN_FORMAT.resume(store, backup);
    }

    /** What the writer of an unfinished backup saved through {@link PieceWriter#begin}. */
    public <T> Optional<T> requestOf(BackupInfo backup, Class<T> type) {
        return OWN_FORMAT.requestOf(store, backup, type);
    }

    /** Refuses if the backup has changed since the user saw it. */
    public void delete(BackupInfo shown) {
        requireStewards(shown);
        if (!info(shown.name()).equals(shown)) {
            throw new Refusal(
                    "Backup " + shown.name() + " has changed since it was shown.",
                    "List the backups again, and check it before you delete it.");
        }
        OWN_FORMAT.delete(store, shown);
    }

    public static void requireStewards(BackupInfo backup) {
        if (!backup.isStewards()) {
            throw new Refusal(
                    backup.isReadable()
                            ? "Steward did not write backup " + backup.name()
                                    + ", and other backups may depend on its parts."
                            : "Backup " + backup.name() + " cannot be read, so Steward cannot tell who wrote it.",
                    "Delete it with " + backup.format() + ", or by hand.");
        }
    }

    private Optional<BackupInfo> recognize(String name) {
        for (BackupFormat format : FORMATS) {
            try {
                Optional<BackupInfo> found = format.recognize(store, name);
                if (found.isPresent()) {
                    return found;
                }
            } catch (NeedsSecret affectsAllBackups) {
                throw affectsAllBackups;
            } catch (Failure failure) {
                return Optional.of(BackupInfo.unreadable(name, format.name(), failure.problem()));
            }
        }
        return Optional.empty();
    }

    private static boolean isOneBackup(Storage storage) {
        return FORMATS.stream().anyMatch(format -> format.isOneBackup(storage));
    }

    private static Storage storageOfFile(Path file, @Nullable BackupKey key) {
        return FORMATS.stream()
                .flatMap(format -> format.openFile(file, key).stream())
                .findFirst()
                .orElseThrow(() -> new BadInput(
                        file + " is neither a folder of backups nor a .tar file.",
                        "Name a repository, one backup's folder, or a tarball from its metadata folder."));
    }
}
