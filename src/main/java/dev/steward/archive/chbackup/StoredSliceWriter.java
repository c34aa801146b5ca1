package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.StoredJson;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes slices: those of an incremental backup among the {@link SharedSlices}, and all others into the backup's own folder. */
final class StoredSliceWriter implements SliceWriter {
    private final Storage storage;
    private final BackupFiles files;
    private final BackupPaths paths;
    private final boolean incremental;
    private final String run = SharedSlices.newRun();
    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<String, Manifest.StoredObject> usable = new ConcurrentHashMap<>();
    private final Set<String> ofBase = new HashSet<>();
    private final Map<String, SavedRows.Piece> byOrigin = new HashMap<>();
    private final Map<Place, List<Slice>> known = new HashMap<>();
    private final AtomicLong lastReceipt = new AtomicLong();
    private volatile boolean hasReceipts;

    private record Place(TableName table, String partition) {}

    /** What an unfinished backup records of each slice. A later receipt has a higher number. */
    record Receipt(
            int format,
            long number,
            String database,
            String table,
            String partition,
            @Nullable StoredSlice slice,
            String sha256) {}

    /** The files encrypt rows. The keys are those that the backup's folder had when this run began. */
    StoredSliceWriter(
            BackupStore store, BackupFiles files, boolean incremental, Set<String> present, Optional<ChBackup> base) {
        this.storage = store.storage();
        this.files = files;
        this.paths = files.paths();
        this.incremental = incremental;
        addReceipts(present.stream().filter(paths::isSliceReceipt).toList());
        base.filter(any -> incremental).ifPresent(this::addBase);
        Set<String> wanted =
                usable.keySet().stream().filter(SharedSlices::holds).collect(toSet());
        Map<String, Long> shared = incremental ? new SharedSlices(store).reserve(paths, run, wanted) : Map.of();
        BiPredicate<String, Long> isThere = (key, size) ->
                SharedSlices.holds(key) ? size.equals(shared.get(key)) : present.contains(paths.absolute(key));
        usable.entrySet()
                .removeIf(
                        slice -> !isThere.test(slice.getKey(), slice.getValue().size()));
    }

    @Override
    public Optional<SavedRows.Piece> unchanged(String origin) {
        return Optional.ofNullable(byOrigin.get(origin))
                .filter(piece -> piece.files().stream()
                        .allMatch(slice -> ofBase.contains(slice.key()) && usable.containsKey(slice.key())));
    }

    @Override
    public List<Slice> known(TableName table, String partition) {
        return known.getOrDefault(new Place(table, partition), List.of()).stream()
                .filter(slice -> usable.containsKey(slice.key()))
                .toList();
    }

    @Override
    public Slice write(TableName table, String partition, boolean provable, boolean spooled, Source source) {
        String key = incremental && provable
                ? run + "/" + numbers.incrementAndGet() + ".native.zst"
                : paths.piece(table, partition, UUID.randomUUID().toString());
        var rows = new AtomicLong();
        Manifest.StoredObject stored = Manifest.StoredObject.writeRows(
                storage, key, files.encrypting(out -> rows.set(source.writeTo(out))), spooled);
        usable.put(paths.relative(key), stored);
        return new Slice(paths.relative(key), rows.get(), stored.size(), null);
    }

    @Override
    public void remember(TableName table, String partition, Slice slice) {
        var receipt = new Receipt(
                StewardFiles.WITH_SLICES,
                lastReceipt.incrementAndGet(),
                table.database(),
                table.table(),
                partition,
                StoredSlice.of(slice),
                requireNonNull(usable.get(slice.key())).sha256());
        storage.write(
                paths.sliceReceipt(UUID.randomUUID().toString()),
                files.encrypting(Content.of(StoredJson.compact(receipt))));
        hasReceipts = true;
    }

    boolean hasReceipts() {
        return hasReceipts;
    }

    /** Empty for a file that is not a slice of this writer. */
    Optional<Manifest.StoredObject> recordOf(String key) {
        return Optional.ofNullable(usable.get(key));
    }

    Set<String> ofBase() {
        return ofBase;
    }

    /** The shared slices that this run has written. */
    Stream<String> added() {
        return usable.keySet().stream().filter(key -> key.startsWith(run + "/"));
    }

    private void addReceipts(List<String> keys) {
        Parallel.map(keys, Storage.PARALLEL_REQUESTS, Job.unwatched(), this::receiptAt).stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparingLong(Receipt::number).reversed())
                .forEach(receipt -> {
                    Slice slice = requireNonNull(receipt.slice()).toSlice();
                    lastReceipt.accumulateAndGet(receipt.number(), Math::max);
                    var place = new Place(new TableName(receipt.database(), receipt.table()), receipt.partition());
                    add(place, slice, new Manifest.StoredObject(slice.bytes(), receipt.sha256()));
                });
    }

    private Optional<Receipt> receiptAt(String key) {
        try {
            return files.readOwn(key, Encrypted.of(files.cipher() != null), Receipt.class)
                    .filter(receipt ->
                            receipt.slice() != null && receipt.slice().toSlice().proof() != null);
        } catch (DamagedBackup | StewardFiles.NewerFormat | IllegalArgumentException unusable) {
            // Its rows are then read from the server again.
            return Optional.empty();
        }
    }

    private void addBase(ChBackup base) {
        for (SavedRows table : base.rows().tables().values()) {
            for (SavedRows.Piece piece : table.pieces()) {
                if (!piece.origin().isEmpty()) {
                    byOrigin.put(piece.origin(), piece);
                }
                for (Slice slice : piece.files()) {
                    Manifest.StoredObject recorded =
                            base.files().manifest().objects().get(slice.key());
                    if (recorded != null && slice.proof() != null && SharedSlices.holds(slice.key())) {
                        ofBase.add(slice.key());
                        add(new Place(table.table(), piece.partition().partition()), slice, recorded);
                    }
                }
            }
        }
    }

    private void add(Place place, Slice slice, Manifest.StoredObject recorded) {
        known.computeIfAbsent(place, first -> new ArrayList<>()).add(slice);
        usable.put(slice.key(), recorded);
    }
}
