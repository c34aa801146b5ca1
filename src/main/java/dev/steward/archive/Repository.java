package dev.steward.archive;

import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.profile.Secret;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder or a prefix that holds backups, of any formats. */
public final class Repository {
    public static final String ARCHIVE_PASSWORD_VARIABLE = "STEWARD_ARCHIVE_PASSWORD";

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
        this(new BackupStore(storage, key, Secret.NONE, List.of()), configuredForOtherTool);
    }

    private Repository(BackupStore store, boolean configuredForOtherTool) {
        this.store = store;
        this.storage = store.storage();
        this.configuredForOtherTool = configuredForOtherTool;
    }

    /** Has another core prepare the reading of backups, so that the first read need not. */
    public static void warmUp() {
        Parallel.onOwnThread(Formats::warmUp);
    }

    public static Repository inFolder(Path folder) {
        return new Repository(new FolderStorage(folder), null, false);
    }

    /** The path may also be the folder or the file of one backup. Such a repository can only be read. */
    public static Repository at(Path path, @Nullable BackupKey key) {
        Path absolute = path.toAbsolutePath().normalize();
        var folder = new FolderStorage(absolute);
        if (Files.isRegularFile(absolute) && !Formats.isArchive(absolute)) {
            Storage contents = Formats.storageOfFile(absolute, key);
            String name = contents.prefixes().get(0);
            return new Repository(new SingleBackupStorage(absolute.toString(), name, contents), key, false);
        }
        if (!Files.isRegularFile(absolute) && !Formats.isOneBackup(folder)) {
            return new Repository(folder, key, false);
        }
        SingleBackupStorage single = SingleBackupStorage.at(absolute);
        return new Repository(new BackupStore(single, key, Secret.NONE, List.of(single.source())), false);
    }

    /** The storage may also be the folder or the archive of one backup. Only then is the storage above it opened. */
    public static Repository at(Storage storage, Supplier<Storage> above, @Nullable BackupKey key) {
        String name = storage.rootName();
        if (Formats.archiveFormatOf(name).isPresent() ? !above.get().exists(name) : !Formats.isOneBackup(storage)) {
            return new Repository(storage, key, false);
        }
        var single = new SingleBackupStorage(storage.location(), name, above.get());
        return new Repository(new BackupStore(single, key, Secret.NONE, List.of(single.source())), false);
    }

    /** The same repository, with the password for its zips. */
    public Repository withArchivePassword(Secret password) {
        return new Repository(
                new BackupStore(storage, store.key(), password, store.elsewhere()), configuredForOtherTool);
    }

    /** The same repository, which also looks in the other one for the bases of its increments. */
    public Repository withBasesIn(Repository other) {
        List<Storage> elsewhere = Stream.concat(store.elsewhere().stream(), other.store.places().stream())
                .toList();
        return new Repository(
                new BackupStore(storage, store.key(), store.archivePassword(), elsewhere), configuredForOtherTool);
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
        Storage.Top top = storage.top();
        Set<String> archives = top.files().stream()
                .filter(name -> Formats.archiveFormatOf(name).isPresent())
                .collect(toSet());
        List<String> names = Stream.concat(top.prefixes().stream(), archives.stream())
                .distinct()
                .toList();
        job.begin("Listing " + location(), names.size(), Progress.Unit.ITEMS);
        List<Optional<BackupInfo>> found = Parallel.map(names, Storage.PARALLEL_REQUESTS, job, name -> {
            job.advance(1);
            return Formats.recognize(store, name, archives.contains(name));
        });
        List<BackupInfo> backups =
                found.stream().flatMap(Optional::stream).sorted(NEWEST_FIRST).toList();
        if (backups.isEmpty() && storage instanceof SingleBackupStorage single && !archives.isEmpty()) {
            // Opening the file says why it is no backup.
            return List.of(open(single.name(), job).info());
        }
        if (backups.isEmpty() && Formats.isOneBackup(storage)) {
            throw new BadInput(location() + " is one backup.", "Name the prefix above it, which holds all backups.");
        }
        return backups;
    }

    /** Empty for a folder that does not exist yet. The first backup creates it. */
    public List<BackupInfo> listIfThere(Job job) {
        return storage.isThere() ? list(job) : List.of();
    }

    /** Whether another tool keeps backups here in the format that Steward writes, or is configured to. */
    public boolean isShared(List<BackupInfo> listed) {
        return configuredForOtherTool
                || listed.stream()
                        .anyMatch(backup -> backup.isReadable()
                                && !backup.isStewards()
                                && backup.format().equals(Formats.OWN.name()));
    }

    public boolean isShared(Job job) {
        return isShared(listIfThere(job));
    }

    public BackupInfo info(String name) {
        return Formats.recognize(store, storage.requireInside(name), holdsArchive(name))
                .orElseThrow(() -> new Failure(
                        "There is no backup named " + name + " in " + location() + ".",
                        "List the backups there and choose one of them."));
    }

    public Backup open(String name) {
        return open(name, Job.unwatched());
    }

    /** A compressed tar is read to its end for this. */
    public Backup open(String name, Job job) {
        if (holdsArchive(name)) {
            return Formats.archiveFormatOf(name).orElseThrow().openArchive(store, name, job);
        }
        BackupInfo info = info(name);
        if (!info.isReadable()) {
            throw new Failure(
                    (info.error().startsWith("Backup ") ? "" : "Backup " + name + " cannot be read. ") + info.error(),
                    "Use another backup, or another copy of this one.");
        }
        return Formats.named(info.format()).open(store, info, job);
    }

    /** Tells whether every file of one of Steward's backups is as it was written. It needs no key, and reads a shared slice only once. */
    public Predicate<BackupInfo> integrityCheck(Job job) {
        return Formats.OWN.integrityCheck(store, job);
    }

    public SharedRows sharedRows() {
        return Formats.OWN.sharedRows(store);
    }

    /** Empty if a backup that was listed as complete is damaged, or has been deleted since. */
    public Optional<Backup> openIfStillComplete(BackupInfo listed) {
        return Formats.recognize(store, listed.name(), false)
                .filter(listed::equals)
                .flatMap(
                        info -> unlessDamaged(() -> Formats.named(info.format()).open(store, info, Job.unwatched())));
    }

    /** It needs no key. For a damaged or unfinished backup, and for another tool's, it is {@link Coverage#UNKNOWN}. */
    public Coverage coverageOf(BackupInfo backup) {
        return Formats.OWN.coverageOf(store, backup);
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
        return Formats.OWN.begin(store, backup);
    }

    /** One shard's part of a cluster's backup, if it has been begun. */
    public Optional<BackupInfo> shardOf(String backup, int shard) {
        return Formats.recognize(store, SavedCluster.nameOf(backup, shard), false);
    }

    /** Continues the unfinished backup of the same name. It also begins the part of a shard, whose name the whole backup has reserved. */
    public BackupWriter resume(NewBackup backup) {
        return Formats.OWN.resume(store, backup);
    }

    /** What the writer of an unfinished backup saved through {@link PieceWriter#begin}. */
    public <T> Optional<T> requestOf(BackupInfo backup, Class<T> type) {
        return Formats.OWN.requestOf(store, backup, type);
    }

    /** Refuses if the backup has changed since the user saw it. It frees the space of all slices that no other backup uses. */
    public void delete(BackupInfo shown) {
        delete(shown, true);
    }

    /** Freeing looks at every backup in the repository, so of several deletions only the last should do it. */
    public void delete(BackupInfo shown, boolean freeing) {
        requireStewards(shown);
        if (!info(shown.name()).equals(shown)) {
            throw new Refusal(
                    "Backup " + shown.name() + " has changed since it was shown.",
                    "List the backups again, and check it before you delete it.");
        }
        Formats.OWN.delete(store, shown, freeing);
    }

    public static void requireStewards(BackupInfo backup) {
        if (backup.isShard()) {
            throw new Refusal(
                    backup.name() + " is one shard's part of a cluster's backup.", "Delete the whole backup.");
        }
        if (!backup.isStewards()) {
            throw new Refusal(
                    backup.isReadable()
                            ? "Steward did not write backup " + backup.name()
                                    + ", and other backups may depend on its parts."
                            : "Backup " + backup.name() + " cannot be read, so Steward cannot tell who wrote it.",
                    backup.format().equals(Formats.OWN.name())
                            ? "Delete it with " + backup.tool() + ", or by hand."
                            : "Steward only reads the backups that " + backup.tool()
                                    + " writes. Delete it by other means.");
        }
    }

    private boolean holdsArchive(String name) {
        return Formats.archiveFormatOf(name).isPresent() && storage.exists(name);
    }
}
