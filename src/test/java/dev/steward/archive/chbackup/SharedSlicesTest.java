package dev.steward.archive.chbackup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Repository;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.job.Job;
import dev.steward.profile.Folders;
import dev.steward.profile.Secret;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.ValueRange;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.ssh.SftpAddress;
import dev.steward.ssh.SftpStorage;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.MemoryStorage;
import dev.steward.storage.S3Storage;
import dev.steward.storage.Storage;
import dev.steward.testing.OpenSsh;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Deleting one backup never harms another, wherever one process overtakes the other or is killed. */
class SharedSlicesTest {
    private static final TableName TABLE = new TableName("d", "t");
    private static final Job JOB = Job.unwatched();

    @TempDir
    Path folder;

    /** Stands for {@code kill -9}: nothing catches it, and every later request of that process throws it too. */
    private static final class Killed extends RuntimeException {}

    @Test
    void aDeletionAtAnyPointOfABackup() {
        forEachRequest(request -> {
            Storage storage = withTwoBackups();
            var overtaking = new AtomicBoolean();
            backUp(
                    before(request, storage, () -> {
                        overtaking.set(true);
                        delete(storage, "a");
                        delete(storage, "b");
                    }),
                    "c");
            assertOnlyNeeded(storage, "c");
            return overtaking.get();
        });
    }

    /** The backup has opened its base before the deletion began, and goes on in the middle of it. */
    @Test
    void aBackupAtAnyPointOfADeletion() {
        forEachRequest(request -> {
            Storage storage = withTwoBackups();
            delete(storage, "a");
            Optional<Backup> base = newest(storage);
            var overtaking = new AtomicBoolean();
            delete(
                    before(request, storage, () -> {
                        overtaking.set(true);
                        backUp(storage, "c", base);
                    }),
                    "b");
            if (overtaking.get()) {
                assertOnlyNeeded(storage, "c");
            }
            return overtaking.get();
        });
    }

    @Test
    void aDeletionThatIsKilledAtAnyPointCanBeRepeated() {
        forEachRequest(request -> {
            Storage storage = withTwoBackups();
            Optional<Backup> base = newest(storage);
            var killed = new AtomicBoolean();
            untilKilled(
                    killed,
                    () -> delete(
                            before(request, storage, () -> {
                                killed.set(true);
                                throw new Killed();
                            }),
                            "b"));
            assertSound(storage, "a");
            backUp(storage, "c", base);
            assertOnlyNeeded(storage, "c");
            return killed.get();
        });
    }

    @Test
    void aBackupThatIsKilledAtAnyPointLeavesNothingOnceItIsDeleted() {
        forEachRequest(request -> {
            Storage storage = withTwoBackups();
            var killed = new AtomicBoolean();
            untilKilled(
                    killed,
                    () -> backUp(
                            before(request, storage, () -> {
                                killed.set(true);
                                throw new Killed();
                            }),
                            "c"));
            assertOnlyNeeded(storage, "b");
            return killed.get();
        });
    }

    @Test
    void aBackupThatCannotBeReadKeepsAllSlices() {
        Storage storage = withTwoBackups();
        List<String> slices = storage.keys(SharedSlices.FOLDER);
        storage.delete("b/steward.json");

        assertThatThrownBy(() -> delete(storage, "a"))
                .hasMessageContaining("Backup a is deleted, but")
                .hasMessageContaining("Backup b is damaged");
        assertThat(storage.keys(SharedSlices.FOLDER)).isEqualTo(slices);
        delete(storage, "b");
        assertThat(storage.prefixes()).isEmpty();
    }

    @Test
    void theFoldersOfAFileSystemAreNoBackups() {
        var storage = new FolderStorage(folder);
        backUp(storage, "a");
        // Root may read any folder, so these are unreadable by their content.
        List.of("lost+found", ".snapshot", "$RECYCLE.BIN", "System Volume Information", "@eaDir")
                .forEach(name -> storage.write(name + "/" + BackupPaths.LIGHT_CATALOGUE, Content.of("{")));

        assertThat(repository(storage).list(JOB)).extracting(BackupInfo::name).containsExactly("a");
        delete(storage, "a");
        assertThat(storage.keys(SharedSlices.FOLDER)).isEmpty();
    }

    @Test
    void aFolderGetsItsSpaceBack() {
        assertSharedAndFreed(new FolderStorage(folder));
        assertThat(folder.resolve(SharedSlices.FOLDER).toFile().list()).containsExactly("retired");
    }

    @Test
    void s3GetsItsSpaceBack() {
        assertSharedAndFreed(new S3Storage("s3://" + S3Server.newBucket() + "/backups", S3Server.settings(), Map.of()));
    }

    @Test
    void folderMarkersInS3AreDeletedWithTheirFolders() {
        String bucket = S3Server.newBucket();
        var storage = new S3Storage("s3://" + bucket + "/p", S3Server.settings(), Map.of());
        backUp(storage, "a");
        String slice = storage.keys(SharedSlices.FOLDER).get(0);
        List<String> files = storage.keys("a");
        try (S3Client client = S3Server.client()) {
            for (String marker : List.of("a/", "a/metadata/", slice.substring(0, slice.lastIndexOf('/') + 1))) {
                client.putObject(put -> put.bucket(bucket).key("p/" + marker), RequestBody.empty());
            }
            assertThat(storage.keys("a")).isEqualTo(files);

            delete(storage, "a");

            assertThat(client.listObjectsV2(list -> list.bucket(bucket)).contents())
                    .isEmpty();
        }
    }

    @Test
    void anSftpServerGetsItsSpaceBack() throws Exception {
        var home = new Folders(folder, folder, folder, null);
        try (var server = new OpenSsh(folder.resolve("server"), "")) {
            server.addTo(home.knownHosts());
            SftpAddress address = SftpAddress.parse(server.locationOf(folder.resolve("backups")))
                    .loggingInWith(server.userKey(), Secret.NONE);
            try (SftpStorage storage = SftpStorage.open(address, home, JOB)) {
                assertSharedAndFreed(storage);
            }
        }
    }

    @Test
    void oneBackupOpensByItsOwnFolderAndSaysWhatACopyOfThatLacks() throws IOException {
        backUp(new FolderStorage(folder.resolve("all")), "a");
        Repository.at(folder.resolve("all/a"), null).open("a").verify(JOB).requireSound();

        Verification alone = Repository.at(Files.move(folder.resolve("all/a"), folder.resolve("a")), null)
                .open("a")
                .verify(JOB);

        assertThat(alone.faults()).isNotEmpty().allMatch(fault -> fault.endsWith("is missing."));
        assertThat(alone.notes()).anyMatch(note -> note.contains("cannot be read without that folder"));
    }

    private static void assertSharedAndFreed(Storage storage) {
        backUp(storage, "a");
        backUp(storage, "b");
        var overtaken = new AtomicBoolean();
        // The base is deleted just before the backup writes its last file.
        backUp(
                watched(storage, (method, key) -> {
                    if (method.equals("write") && key.equals("c/steward.json") && !overtaken.getAndSet(true)) {
                        delete(storage, "b");
                    }
                }),
                "c");
        assertThat(repository(storage).info("c").reusedBytes()).isEqualTo(2000);
        assertOnlyNeeded(storage, "c");
    }

    /** Deletes all other backups, and in the end this one too. */
    private static void assertOnlyNeeded(Storage storage, String name) {
        assertSound(storage, name);
        backUp(storage, "last", Optional.empty());
        repository(storage).list(JOB).stream()
                .filter(info -> !info.name().equals(name))
                .forEach(repository(storage)::delete);
        assertSound(storage, name);
        assertThat(storage.keys(SharedSlices.FOLDER))
                .filteredOn(key -> key.endsWith(".zst"))
                .hasSize(3);
        delete(storage, name);
        assertThat(storage.keys(SharedSlices.FOLDER)).isEmpty();
    }

    private static void assertSound(Storage storage, String name) {
        assertThat(repository(storage).open(name).verify(JOB).requireSound().pieces())
                .isOne();
    }

    private static void forEachRequest(IntPredicate reached) {
        int request = 0;
        while (reached.test(request)) {
            request++;
        }
        assertThat(request).isGreaterThan(15);
    }

    private static void untilKilled(AtomicBoolean killed, Runnable work) {
        Throwable thrown = catchThrowable(work::run);
        assertThat(thrown != null).as("ended by %s", thrown).isEqualTo(killed.get());
    }

    private static Storage withTwoBackups() {
        var storage = new MemoryStorage("memory");
        backUp(storage, "a");
        backUp(storage, "b");
        return storage;
    }

    /** Runs the action before the request with this number. No other request starts meanwhile. */
    private static Storage before(int request, Storage storage, Runnable action) {
        var seen = new AtomicInteger();
        return watched(storage, (method, key) -> {
            synchronized (seen) {
                if (seen.get() == request) {
                    action.run();
                }
                seen.incrementAndGet();
            }
        });
    }

    private static Storage watched(Storage storage, BiConsumer<String, String> watcher) {
        return (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    watcher.accept(method.getName(), arguments == null ? "" : arguments[0].toString());
                    return method.invoke(storage, arguments);
                });
    }

    private static Repository repository(Storage storage) {
        return new Repository(storage, null, false);
    }

    private static void delete(Storage storage, String name) {
        repository(storage).delete(repository(storage).info(name));
    }

    private static Optional<Backup> newest(Storage storage) {
        return repository(storage).listIfThere(JOB).stream()
                .filter(BackupInfo::isComplete)
                .findFirst()
                .flatMap(repository(storage)::openIfStillComplete);
    }

    private static void backUp(Storage storage, String name) {
        backUp(storage, name, newest(storage));
    }

    /** A backup of three slices, of which it takes up to two from its base. */
    private static void backUp(Storage storage, String name, Optional<Backup> base) {
        BackupWriter writer = repository(storage)
                .begin(new NewBackup(
                        name,
                        Instant.EPOCH,
                        BackupInfo.Origin.ofSteward("host", "26.7"),
                        false,
                        "",
                        "",
                        List.of("d"),
                        true,
                        0));
        writer.start();
        writer.pieces().begin(new StewardFiles.Version(0));
        writer.add(
                new DatabaseEntry(
                        "d",
                        "Atomic",
                        null,
                        null,
                        new TreeMap<>(Map.of("t", new TableEntry(TABLE, "MergeTree", null)))),
                new Definition(ObjectKind.DATABASE, List.of("d"), null, " ENGINE = Atomic"),
                Map.of(
                        "t",
                        new Definition(
                                ObjectKind.TABLE, List.of("t"), null, " (n UInt8) ENGINE = MergeTree ORDER BY n")),
                JOB);
        SliceWriter slices = writer.pieces().slices(base);
        var files = new ArrayList<>(slices.known(TABLE, "all").stream().skip(1).toList());
        while (files.size() < 3) {
            files.add(slices.write(TABLE, "all", true, false, out -> {
                        out.write(new byte[1000]);
                        return 1;
                    })
                    .provenBy(new Slice.Proof("basis", "", ValueRange.ALL, "1", 0)));
        }
        var piece = new SavedRows.Piece(
                new SavedPartition("all", "", 3, 3000, "", null), List.of(), files, Instant.EPOCH, "");
        writer.add(
                new RowIndex(
                        "UTC",
                        new TreeMap<>(
                                Map.of(TABLE, new SavedRows(TABLE, List.of("n"), List.of(), List.of(piece), "", "")))),
                JOB);
        writer.finish(Instant.EPOCH, Coverage.UNKNOWN, JOB);
        writer.sweep();
    }
}
