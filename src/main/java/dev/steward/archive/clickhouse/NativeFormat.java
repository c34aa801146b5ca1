package dev.steward.archive.clickhouse;

import dev.steward.archive.ArchiveFormat;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.UnfinishedBackup;
import dev.steward.archive.files.TarReader;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
        String index = name + "/" + IndexReader.INDEX;
        var summary = new IndexSummary(false, Job.unwatched());
        boolean locked = storage.size(name + "/" + LOCK).orElse(0) == LOCK_SIZE;
        if (!locked && !readIndex(new FolderContainer(storage, name), Job.unwatched(), summary)) {
            return Optional.empty();
        }
        return Optional.of(infoOf(
                name,
                "folder",
                summary,
                locked,
                false,
                storage.modifiedAt(locked ? name + "/" + LOCK : index),
                summary.storedBytes()));
    }

    @Override
    public Backup open(BackupStore store, BackupInfo info) {
        return open(store, info, Job.unwatched());
    }

    @Override
    public Backup open(BackupStore store, BackupInfo info, Job job) {
        requireFinished(info.name(), !info.isComplete());
        var container = new FolderContainer(store.storage(), info.name());
        return backupOf(store, info, container, readWholeIndex(container, job), job);
    }

    @Override
    public boolean isOneBackup(Storage storage) {
        return storage.exists(IndexReader.INDEX) || storage.size(LOCK).orElse(0) == LOCK_SIZE;
    }

    @Override
    public Optional<Storage> openFile(Path file, @Nullable BackupKey key) {
        return Optional.empty();
    }

    @Override
    public boolean isArchiveName(String name) {
        return ArchiveKind.of(name).isPresent();
    }

    @Override
    public boolean beginsLikeBackup(Storage storage, String name) {
        try {
            return storage.exists(name + LOCK) || hasBackupMembers(new StoredObject(storage, name));
        } catch (DamagedBackup unknown) {
            return false;
        }
    }

    @Override
    public Optional<BackupInfo> recognizeArchive(BackupStore store, String name) {
        var file = new StoredObject(store.storage(), name);
        var summary = new IndexSummary(false, Job.unwatched());
        ArchiveKind kind = ArchiveKind.of(name).orElseThrow();
        if (store.storage().exists(name + LOCK)) {
            return Optional.of(infoOf(file, summary, true, false));
        }
        if (!hasBackupMembers(file)) {
            return Optional.empty();
        }
        if (!isQuickToList(kind, file.size())) {
            return Optional.of(infoOf(file, summary, false, false));
        }
        Container container = kind.open(file, store.archivePassword());
        try {
            if (readIndex(container, Job.unwatched(), summary)) {
                return Optional.of(infoOf(file, summary, false, container.isEncrypted()));
            }
        } catch (NeedsSecret locked) {
            return Optional.of(infoOf(file, summary, false, true));
        }
        if (kind == ArchiveKind.ZIP) {
            return Optional.empty();
        }
        throw withoutIndex(name);
    }

    @Override
    public Backup openArchive(BackupStore store, String name, Job job) {
        var file = new StoredObject(store.storage(), name);
        requireFinished(name, store.storage().exists(name + LOCK));
        Container container = ArchiveKind.of(name).orElseThrow().open(file, store.archivePassword());
        IndexSummary summary = readWholeIndex(container, job);
        return backupOf(store, infoOf(file, summary, false, container.isEncrypted()), container, summary, job);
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

    private static void requireFinished(String name, boolean locked) {
        if (locked) {
            throw new UnfinishedBackup(name, UNFINISHED);
        }
    }

    private static Failure withoutIndex(String name) {
        return new Failure(
                name + " has no index, which is the file " + IndexReader.INDEX
                        + ". It was not finished, or ClickHouse's own BACKUP did not write it.",
                "Use another backup. Steward does not read the archives that clickhouse-backup wrote before version 1.0.");
    }

    private static BackupInfo infoOf(StoredObject file, IndexSummary index, boolean locked, boolean encrypted) {
        return infoOf(
                file.key(),
                ArchiveKind.of(file.key()).orElseThrow().layout(),
                index,
                locked,
                encrypted,
                file.storage().modifiedAt(file.key()),
                file.size());
    }

    private static BackupInfo infoOf(
            String name,
            String layout,
            IndexSummary index,
            boolean locked,
            boolean encrypted,
            Optional<Instant> written,
            long bytes) {
        Instant time = index.timeGiven(written);
        return new BackupInfo(
                name,
                NAME,
                locked ? BackupInfo.State.WRITING : BackupInfo.State.COMPLETE,
                time,
                locked ? null : time,
                new BackupInfo.Origin("", "", "ClickHouse"),
                new BackupInfo.Traits(
                        index.isSchemaOnly(),
                        encrypted,
                        layout + (index.isIncrement() ? ", increment" : ""),
                        "",
                        "",
                        false,
                        "",
                        false),
                bytes,
                locked ? UNFINISHED : "");
    }
}
