package dev.steward.archive.chbackup;

import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.SharedRows;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.StoredJson;
import dev.steward.failure.BadInput;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.Storage;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * The folder in which a repository's incremental backups share slices. Each run of a backup writes into a sub-folder of its own,
 * and no name is ever used twice.
 *
 * <p>There is no lock. A writer and a deleter each write their intention first, and then read the other's:
 *
 * <ul>
 *   <li>A writer reserves the runs whose slices it may use. It then reads the notices, then lists the slices, and uses only those
 *       that exist and that no notice names. Its reservation stays until its manifest lists the slices.
 *   <li>A deleter names the unused slices in a notice. It then reads all reservations and manifests again, deletes the slices that
 *       are still unused, and removes its notice.
 * </ul>
 *
 * <p>If the reservation came first, the deleter sees it. Otherwise the writer sees the notice, or the notice is gone and so are the
 * slices. Either process may stop or be killed at any point: a notice that is left only keeps slices from being reused.
 */
final class SharedSlices {
    /** No backup can have this name. */
    static final String FOLDER = "steward.shared";

    private static final String NOTICES = FOLDER + "/retired";

    private final BackupStore store;
    private final Storage storage;

    /** Slices, and whole runs, that no backup may begin to use. */
    record Notice(int format, List<String> keys) {}

    /** The folders of the runs whose slices an unfinished backup may use. */
    record Reservation(int format, List<String> runs) {}

    /** What the backups of a repository use. The obstacle says why that is not known of one of them. */
    private record Usage(Set<String> runs, Set<String> slices, Queue<Failure> obstacles) {
        /** The unused slices among these, and the runs of which nothing is used. */
        Set<String> unusedAmong(Collection<String> keys) {
            Set<String> usedRuns = slices.stream().map(SharedSlices::runOf).collect(toSet());
            return keys.stream()
                    .filter(key -> !runs.contains(runOf(key)) && !slices.contains(key) && !usedRuns.contains(key))
                    .collect(toSet());
        }
    }

    SharedSlices(BackupStore store) {
        this.store = store;
        storage = store.storage();
    }

    static boolean holds(String key) {
        return key.startsWith(FOLDER + "/");
    }

    static String newRun() {
        return FOLDER + "/" + UUID.randomUUID();
    }

    /**
     * Protects the run's own slices and the wanted ones from deletions, for as long as the backup is unfinished.
     *
     * @return the sizes of those wanted slices that may be used
     */
    Map<String, Long> reserve(BackupPaths backup, String run, Set<String> wanted) {
        List<String> runs = Stream.concat(Stream.of(run), wanted.stream().map(SharedSlices::runOf))
                .distinct()
                .sorted()
                .toList();
        write(backup.reservation(), new Reservation(StewardFiles.WITH_SLICES, runs));
        Set<String> retired = storage.keys(NOTICES).stream()
                .flatMap(notice -> namedBy(notice).stream())
                .collect(toSet());
        var usable = new HashMap<>(storage.sizes(FOLDER));
        usable.keySet().removeIf(key -> !wanted.contains(key) || retired.contains(key) || retired.contains(runOf(key)));
        return usable;
    }

    SharedRows listing() {
        var sizes = new HashMap<>(storage.sizes(FOLDER));
        Set<String> all = Set.copyOf(sizes.keySet());
        sizes.keySet().removeIf(key -> runOf(key).equals(NOTICES) || all.contains(damageNoticeOf(key)));
        return new SharedRows(FOLDER + "/", sizes);
    }

    /** Keeps later backups from building on a damaged slice. Returns false if the repository cannot be written to. */
    boolean retireDamaged(String slice) {
        try {
            // A missing slice is never reused anyway.
            if (storage.exists(slice)) {
                write(damageNoticeOf(slice), new Notice(StewardFiles.WITH_SLICES, List.of(slice)));
            }
            return true;
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (Failure readOnly) {
            return false;
        }
    }

    /** For slices that have just been read without a fault. The user may have put a good copy in the place of a damaged one. */
    void reinstate(Collection<String> sound) {
        try {
            Set<String> notices = Set.copyOf(storage.keys(NOTICES));
            sound.stream()
                    .map(SharedSlices::damageNoticeOf)
                    .filter(notices::contains)
                    .forEach(storage::delete);
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (Failure readOnly) {
            // The slices then go on counting as damaged.
        }
    }

    /** Deletes the slices that no backup uses. If that is not known of some backup, it deletes none and returns why. */
    Optional<Failure> deleteUnused() {
        // The slices are listed first, because a run reserves its folder before it writes there.
        List<String> listed = storage.keys(FOLDER);
        Set<String> candidates = listed.stream()
                .filter(key -> !runOf(key).equals(NOTICES))
                .flatMap(key -> Stream.of(key, runOf(key)))
                .collect(toSet());
        Optional<Failure> obstacle = candidates.isEmpty() ? Optional.empty() : deleteUnusedAmong(candidates);
        removeSpentNotices(
                listed.stream().filter(key -> runOf(key).equals(NOTICES)).toList());
        return obstacle;
    }

    private Optional<Failure> deleteUnusedAmong(Set<String> candidates) {
        Usage usage = usage();
        Set<String> announced = usage.unusedAmong(candidates);
        if (usage.obstacles().isEmpty() && !announced.isEmpty()) {
            String notice = NOTICES + "/" + UUID.randomUUID() + ".json";
            write(notice, new Notice(StewardFiles.WITH_SLICES, List.copyOf(new TreeSet<>(announced))));
            usage = usage();
            Set<String> unused = usage.obstacles().isEmpty() ? usage.unusedAmong(announced) : Set.of();
            Storage.deleteEach(storage, unused.stream().filter(key -> !key.equals(runOf(key))));
            List<String> runs =
                    unused.stream().filter(key -> key.equals(runOf(key))).toList();
            Parallel.forEach(runs, Storage.PARALLEL_REQUESTS, Job.unwatched(), storage::deleteAll);
            storage.delete(notice);
        }
        return Optional.ofNullable(usage.obstacles().peek());
    }

    /** The process that wrote a notice may still be running, so the notice must stay until all that it names is gone. */
    private void removeSpentNotices(List<String> notices) {
        if (notices.isEmpty()) {
            return;
        }
        Set<String> left = storage.keys(FOLDER).stream()
                .flatMap(key -> Stream.of(key, runOf(key)))
                .collect(toSet());
        notices.stream()
                .filter(notice -> notice.endsWith(".json") && Collections.disjoint(left, namedBy(notice)))
                .forEach(storage::delete);
    }

    private Usage usage() {
        var usage =
                new Usage(ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet(), new ConcurrentLinkedQueue<>());
        List<String> backups =
                storage.prefixes().stream().filter(name -> !name.equals(FOLDER)).toList();
        Parallel.forEach(backups, Storage.PARALLEL_REQUESTS, Job.unwatched(), backup -> {
            try {
                addUsage(backup, usage);
            } catch (DamagedBackup | StewardFiles.NewerFormat | FileFailure | BadInput obstacle) {
                usage.obstacles().add(obstacle);
            }
        });
        return usage;
    }

    /** The reservation is read before the manifest, because a writer replaces the first with the second. */
    private void addUsage(String backup, Usage usage) {
        Optional<BackupInfo> summary = summaryOf(backup);
        if (summary.filter(info -> !info.traits().incremental()).isPresent()) {
            return;
        }
        ShardFolders.namesIn(backup, summary, storage).forEach(shard -> addUsage(shard, usage));
        // A complete backup has a reservation only if its writer was stopped before it could remove that.
        boolean complete = summary.filter(BackupInfo::isComplete).isPresent();
        if (!complete) {
            read(backup, new BackupPaths(backup).reservation(), Reservation.class)
                    .ifPresent(reservation -> usage.runs().addAll(reservation.runs()));
        }
        Optional<Manifest> manifest = Manifest.read(store, backup);
        manifest.ifPresent(found ->
                found.objects().keySet().stream().filter(SharedSlices::holds).forEach(usage.slices()::add));
        if (manifest.isEmpty() && complete && summary.equals(summaryOf(backup))) {
            throw new DamagedBackup(backup, "steward.json is missing");
        }
    }

    private Optional<BackupInfo> summaryOf(String backup) {
        return unlessDamaged(() -> new ChBackupFormat().recognize(store, backup))
                .flatMap(found -> found);
    }

    /** Empty for a notice that has been removed, or is still being written. */
    private List<String> namedBy(String notice) {
        try {
            return notice.endsWith(".json")
                    ? read(FOLDER, notice, Notice.class).map(Notice::keys).orElse(List.of())
                    : List.of();
        } catch (DamagedBackup damage) {
            throw new Failure(
                    "The file " + notice + " in " + storage.location() + " is damaged.",
                    "Delete that file while no backup is being deleted, and try again.");
        }
    }

    private <T> Optional<T> read(String folder, String key, Class<T> type) {
        return BackupFiles.of(store, folder).readOwn(key, Encrypted.NO, type);
    }

    private void write(String key, Record value) {
        storage.write(key, Content.of(StoredJson.compact(value)));
    }

    /** The name follows from the slice, so that a listing tells which slices are damaged. */
    private static String damageNoticeOf(String slice) {
        return NOTICES + "/" + Digests.sha256Of(slice.getBytes(UTF_8)) + ".json";
    }

    /** The first two segments of a key. */
    private static String runOf(String key) {
        int end = key.indexOf('/', FOLDER.length() + 1);
        return end < 0 ? key : key.substring(0, end);
    }
}
