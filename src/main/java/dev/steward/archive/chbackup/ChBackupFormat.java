package dev.steward.archive.chbackup;

import static dev.steward.archive.DamagedBackup.unlessDamaged;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.BackupStore;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.NewBackup;
import dev.steward.archive.SharedRows;
import dev.steward.archive.WritableFormat;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.StoredJson;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ch-backup's format: one folder for each backup, with two catalogues at its top. */
public final class ChBackupFormat implements WritableFormat {
    static final String NAME = "ch-backup";
    private static final long LARGEST_LIGHT_CATALOGUE = 16_000_000;

    private record FullCatalogue(Catalogue catalogue, boolean encrypted) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<BackupInfo> recognize(BackupStore store, String name) {
        BackupFiles files = BackupFiles.of(store, name);
        return files.read(
                files.paths().lightCatalogue(),
                ContentType.JSON,
                Encrypted.NO,
                LARGEST_LIGHT_CATALOGUE,
                Job.unwatched(),
                (plain, encrypted) -> StoredJson.read(plain, Catalogue.class)
                        .toInfo(name)
                        .orElseThrow(() -> new MalformedFile("gives no state")));
    }

    @Override
    public boolean isOneBackup(Storage storage) {
        return storage.exists(BackupPaths.LIGHT_CATALOGUE);
    }

    @Override
    public Optional<Storage> openFile(Path file, @Nullable BackupKey key) {
        return file.toString().endsWith(".tar") && !file.endsWith(".tar")
                ? Optional.of(SingleTarball.open(file, key))
                : Optional.empty();
    }

    @Override
    public Backup open(BackupStore store, BackupInfo info, Job job) {
        BackupFiles files = BackupFiles.of(store, info.name(), manifestOf(store, info));
        String key = files.paths().fullCatalogue();
        Encrypted expected = info.isStewards() ? Encrypted.of(info.traits().encrypted()) : Encrypted.PERHAPS;
        FullCatalogue full = files.read(
                        key,
                        ContentType.JSON,
                        expected,
                        (plain, encrypted) -> new FullCatalogue(StoredJson.read(plain, Catalogue.class), encrypted))
                .orElseThrow(() -> files.damaged(key, "is missing"));
        BackupInfo.State state =
                full.catalogue().toInfo(info.name()).map(BackupInfo::state).orElse(BackupInfo.State.UNREADABLE);
        if (info.isComplete() && state != BackupInfo.State.COMPLETE) {
            throw files.damaged(key, "says " + state + ", and the light catalogue says " + info.state());
        }
        var backup = new ChBackup(info, full.catalogue(), full.encrypted() ? files.withProvenKey() : files, store);
        return backup.cluster()
                .<Backup>map(cluster -> new ClusterBackup(
                        backup, cluster, shard -> open(store, ShardFolders.require(store, info.name(), shard), job)))
                .orElse(backup);
    }

    @Override
    public void warmUp() {
        Stream.of(Catalogue.class, StewardFiles.Version.class, Manifest.class).forEach(StoredJson::prepareFor);
    }

    @Override
    public BackupWriter begin(BackupStore store, NewBackup backup) {
        return new ChBackupWriter(store, backup);
    }

    @Override
    public BackupWriter resume(BackupStore store, NewBackup backup) {
        requireKnownVersion(store, backup.name());
        // The manifest describes the earlier attempt.
        store.storage().delete(new BackupPaths(backup.name()).manifest());
        return new ChBackupWriter(store, backup);
    }

    @Override
    public <T> Optional<T> requestOf(BackupStore store, BackupInfo backup, Class<T> type) {
        BackupFiles files = BackupFiles.of(store, backup.name()).forRows();
        return files.readOwn(
                files.paths().request(), Encrypted.of(backup.traits().encrypted()), type);
    }

    @Override
    public Coverage coverageOf(BackupStore store, BackupInfo backup) {
        return unlessDamaged(() -> manifestOf(store, backup).toCoverage()).orElse(Coverage.UNKNOWN);
    }

    @Override
    public Predicate<BackupInfo> integrityCheck(BackupStore store, Job job) {
        Set<Map.Entry<String, Manifest.StoredObject>> sound = ConcurrentHashMap.newKeySet();
        var shared = new SharedSlices(store);
        return backup -> {
            try {
                Manifest manifest = manifestOf(store, backup);
                requireIntact(BackupFiles.of(store, backup.name(), manifest), shared, sound, job);
                for (BackupInfo shard : ShardFolders.listedBy(manifest, store, backup.name())) {
                    requireIntact(BackupFiles.of(store, shard.name(), manifestOf(store, shard)), shared, sound, job);
                }
                return true;
            } catch (DamagedBackup damage) {
                return false;
            }
        };
    }

    @Override
    public SharedRows sharedRows(BackupStore store) {
        return new SharedSlices(store).listing();
    }

    /** The light catalogue first says "deleting", and is removed last. So a deletion that was interrupted can be repeated, and then still frees the slices. */
    @Override
    public void delete(BackupStore store, BackupInfo backup, boolean freeing) {
        requireKnownVersion(store, backup.name());
        Storage storage = store.storage();
        String light = new BackupPaths(backup.name()).lightCatalogue();
        try {
            BackupInfo deleting = backup.in(BackupInfo.State.DELETING, backup.endedAt(), backup.bytes(), "");
            storage.write(light, Catalogue.light(deleting, storage.rootName()));
        } catch (Failure full) {
            // A full disk must not prevent making room. Without this file, the folder is no longer listed as a backup.
            storage.delete(light);
        }
        Storage.deleteEach(storage, storage.keys(backup.name()).stream().filter(key -> !key.equals(light)));
        Optional<Failure> obstacle = freeing ? new SharedSlices(store).deleteUnused() : Optional.empty();
        storage.deleteAll(backup.name());
        if (storage.exists(light)) {
            throw new Failure("Backup " + backup.name() + " is still there.", "Delete it again.");
        }
        obstacle.ifPresent(failure -> new Failure(
                        "Backup " + backup.name()
                                + " is deleted, but the space of its shared rows is not free yet, because Steward cannot tell which rows another backup uses. "
                                + failure.problem(),
                        "Repair, delete or move away that other backup. The next deletion then frees the space.")
                .raise());
    }

    /** Other backups may depend on a backup that a newer Steward wrote, so it must not be changed. A damaged backup may be changed. */
    private static void requireKnownVersion(BackupStore store, String backup) {
        try {
            Manifest.read(store, backup);
        } catch (DamagedBackup damage) {
            // Deleting or resuming it is how the user gets rid of the damage.
        }
    }

    private static Manifest manifestOf(BackupStore store, BackupInfo backup) {
        if (!backup.isStewards()) {
            return Manifest.NONE;
        }
        Optional<Manifest> found = Manifest.read(store, backup.name());
        if (found.isEmpty() && backup.isComplete()) {
            throw new DamagedBackup(backup.name(), "steward.json is missing");
        }
        return found.orElse(Manifest.NONE);
    }

    /** It skips the files that are known to be sound, and adds the others to them. */
    private static void requireIntact(
            BackupFiles files, SharedSlices shared, Set<Map.Entry<String, Manifest.StoredObject>> sound, Job job) {
        files.manifest().objects().forEach((relative, recorded) -> {
            String key = files.paths().absolute(relative);
            if (!sound.contains(Map.entry(key, recorded))) {
                try {
                    files.read(key, ContentType.BYTES, Encrypted.NO, Long.MAX_VALUE, job, (stored, any) -> true);
                } catch (DamagedBackup damage) {
                    if (SharedSlices.holds(key)) {
                        shared.retireDamaged(key);
                    }
                    throw damage;
                }
                sound.add(Map.entry(key, recorded));
            }
        });
    }
}
