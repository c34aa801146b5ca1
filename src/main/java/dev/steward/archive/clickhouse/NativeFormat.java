package dev.steward.archive.clickhouse;

import static dev.steward.archive.DamagedBackup.unlessDamaged;

import dev.steward.archive.ArchiveFormat;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.UnfinishedBackup;
import dev.steward.archive.files.TarReader;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The format of ClickHouse's own BACKUP. A backup is a folder or an archive, and is finished once it has an index and no lock. */
public final class NativeFormat implements ArchiveFormat {
    private static final String NAME = "native";
    private static final String LOCK = ".lock";
    /** A lock holds the backup's UUID. */
    private static final long LOCK_SIZE = 36;
    /** A tar has its index at the end. A list reads only so small a tar that far. */
    private static final long LARGEST_LISTED_TAR = 4_000_000;

    private static final Pattern FIRST_MEMBER =
            Pattern.compile("(?s)\\.backup|(data|metadata|shards|temporary_tables)/.*|[\\p{XDigit}/]{32,33}|");
    private static final String UNFINISHED = "The server is still writing it, or was stopped while it did.";
    private static final String WITHOUT_INDEX = "It lacks the index " + IndexReader.INDEX
            + ", which the server writes last. The server was stopped, or the folder was not copied whole.";
    private static final Pattern BACKUP_FILE = Pattern.compile(
            "(shards/\\d+/replicas/\\d+/)?(metadata/([\\w%]+/)?[\\w%]+\\.sql|data/[\\w%]+/[\\w%]+/([\\w-]+_\\d+_\\d+_\\d+/.+(?<!\\.tar)|(mutations/)?[\\w%.-]+\\.(bin|mrk|txt|sql)|sizes\\.json))");

    /** Ends the reading of a tar at its first member. */
    private static final class FirstMember extends RuntimeException {
        FirstMember(String name) {
            super(name);
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<BackupInfo> recognize(BackupStore store, String name) {
        Storage storage = store.storage();
        var summary = new IndexSummary(false, Job.unwatched());
        Function<String, BackupInfo> datedBy =
                key -> infoOf(name, "folder", summary, false, storage.modifiedAt(key), summary.storedBytes());
        if (storage.size(name + "/" + LOCK).orElse(0) == LOCK_SIZE) {
            return Optional.of(unfinished(datedBy.apply(name + "/" + LOCK), UNFINISHED));
        }
        if (readIndex(new FolderContainer(storage, name), Job.unwatched(), summary)) {
            return Optional.of(datedBy.apply(name + "/" + IndexReader.INDEX));
        }
        return fileOfBackupIn(storage, name + "/").map(file -> unfinished(datedBy.apply(file), WITHOUT_INDEX));
    }

    @Override
    public Backup open(BackupStore store, BackupInfo info, Job job) {
        if (!info.isComplete()) {
            throw new UnfinishedBackup(info.name(), info.error());
        }
        var container = new FolderContainer(store.storage(), info.name());
        return backupOf(store, info, container, readWholeIndex(container, job), job);
    }

    @Override
    public boolean isOneBackup(Storage storage) {
        return storage.exists(IndexReader.INDEX)
                || storage.size(LOCK).orElse(0) == LOCK_SIZE
                || fileOfBackupIn(storage, "").isPresent();
    }

    @Override
    public boolean isArchiveName(String name) {
        return ArchiveKind.of(name).isPresent();
    }

    @Override
    public boolean beginsLikeBackup(Storage storage, String name) {
        return storage.exists(name + LOCK)
                || unlessDamaged(() -> hasBackupMembers(new StoredObject(storage, name)))
                        .orElse(false);
    }

    @Override
    public Optional<BackupInfo> recognizeArchive(BackupStore store, String name) {
        var file = new StoredObject(store.storage(), name);
        var summary = new IndexSummary(false, Job.unwatched());
        ArchiveKind kind = ArchiveKind.of(name).orElseThrow();
        if (store.storage().exists(name + LOCK)) {
            return Optional.of(unfinished(infoOf(file, summary, false), UNFINISHED));
        }
        if (!hasBackupMembers(file)) {
            return Optional.empty();
        }
        if (!isQuickToList(kind, file.size())) {
            return Optional.of(infoOf(file, summary, false));
        }
        Container container = kind.open(file, store.archivePassword());
        try {
            if (readIndex(container, Job.unwatched(), summary)) {
                return Optional.of(infoOf(file, summary, container.isEncrypted()));
            }
        } catch (NeedsSecret locked) {
            return Optional.of(infoOf(file, summary, true));
        }
        if (kind == ArchiveKind.ZIP) {
            return Optional.empty();
        }
        throw withoutIndex(name);
    }

    @Override
    public Backup openArchive(BackupStore store, String name, Job job) {
        var file = new StoredObject(store.storage(), name);
        if (store.storage().exists(name + LOCK)) {
            throw new UnfinishedBackup(name, UNFINISHED);
        }
        Container container = ArchiveKind.of(name).orElseThrow().open(file, store.archivePassword());
        IndexSummary summary = readWholeIndex(container, job);
        return backupOf(store, infoOf(file, summary, container.isEncrypted()), container, summary, job);
    }

    static boolean isQuickToList(ArchiveKind kind, long size) {
        return kind == ArchiveKind.ZIP || size <= LARGEST_LISTED_TAR;
    }

    /** Returns false if there is no index. */
    static boolean readIndex(Container container, Job job, IndexReader.Visitor visitor) {
        try {
            return container.readIndex(visitor, job);
        } catch (IOException damage) {
            throw new DamagedBackup(
                    container.name(),
                    (container instanceof FolderContainer ? "its index " + IndexReader.INDEX : "the file") + " "
                            + Container.faultOf(damage));
        }
    }

    private static IndexSummary readWholeIndex(Container container, Job job) {
        job.begin("Reading the index of " + container.name());
        var summary = new IndexSummary(true, job);
        if (!readIndex(container, job, summary)) {
            throw withoutIndex(container.name());
        }
        return summary;
    }

    private static Backup backupOf(
            BackupStore store, BackupInfo info, Container container, IndexSummary index, Job job) {
        var bases = new Bases(store, info.name(), index.header(), index.files(), job);
        return new NativeBackup(info, index.files(), new StoredFiles(container, bases), 0);
    }

    /** Only its directory tells about a zip. An empty tar counts, because a server that was stopped may leave one. */
    private static boolean hasBackupMembers(StoredObject file) {
        ArchiveKind kind = ArchiveKind.of(file.key()).orElseThrow();
        if (kind == ArchiveKind.ZIP) {
            return true;
        }
        try (InputStream stored = file.open(0, file.size());
                InputStream plain = kind.decompress(stored)) {
            TarReader.read(plain, (member, size, content) -> {
                throw new FirstMember(Container.plainName(member));
            });
            return true;
        } catch (FirstMember first) {
            return FIRST_MEMBER.matcher(String.valueOf(first.getMessage())).matches();
        } catch (IOException damage) {
            throw new DamagedBackup(file.key(), "the file " + Container.faultOf(damage));
        }
    }

    /** A file that only a backup has, in a folder without an index. The server's own data folder has such files too, and a file "uuid". */
    private static Optional<String> fileOfBackupIn(Storage storage, String folder) {
        for (String top : List.of("metadata", "shards", "data")) {
            List<String> keys = keysIfReadable(storage, folder + top);
            if (!keys.isEmpty()) {
                boolean fits = keys.stream()
                        .map(key -> key.substring(folder.length()))
                        .allMatch(BACKUP_FILE.asMatchPredicate());
                return fits && !storage.exists(folder + "uuid") ? Optional.of(keys.get(0)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** Any folder is asked, so one that cannot be read is just not known to be a backup. */
    private static List<String> keysIfReadable(Storage storage, String prefix) {
        try {
            return storage.keys(prefix);
        } catch (FileFailure unreadable) {
            return List.of();
        }
    }

    private static Failure withoutIndex(String name) {
        return new Failure(
                name + " has no index, which is the file " + IndexReader.INDEX
                        + ". It was not finished, or ClickHouse's own BACKUP did not write it.",
                "Use another backup. Steward does not read the archives that clickhouse-backup wrote before version 1.0.");
    }

    private static BackupInfo infoOf(StoredObject file, IndexSummary index, boolean encrypted) {
        String layout = ArchiveKind.of(file.key()).orElseThrow().layout();
        return infoOf(file.key(), layout, index, encrypted, file.storage().modifiedAt(file.key()), file.size());
    }

    private static BackupInfo infoOf(
            String name, String layout, IndexSummary index, boolean encrypted, Optional<Instant> written, long bytes) {
        var origin = new BackupInfo.Origin("", "", "ClickHouse");
        var traits = BackupInfo.Traits.of(
                index.isSchemaOnly(), encrypted, layout + (index.isIncrement() ? ", increment" : ""), false);
        return BackupInfo.complete(name, NAME, index.timeGiven(written), origin, traits, bytes);
    }

    private static BackupInfo unfinished(BackupInfo info, String why) {
        return info.in(BackupInfo.State.WRITING, null, info.bytes(), why);
    }
}
