package dev.steward.archive.altinity;

import static dev.steward.archive.DamagedBackup.unlessDamaged;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.Once;
import dev.steward.archive.files.PackedStorage;
import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.sql.TableName;
import dev.steward.storage.ReadOnlyStorage;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BoundedInputStream;

/** Shows uploaded backups of the embedded mode as the server wrote them. An upload moves the files under {@code data/} into the tool's own layout. */
final class EmbeddedLayout implements ReadOnlyStorage, PackedStorage {
    /** The backup, the host in a cluster, the escaped database and table, the part, and the file in it. The files of a Log table count as parts. */
    private static final Pattern DATA_FILE =
            Pattern.compile("([^/]+)/(shards/\\d+/replicas/\\d+/)?data/([^/]+/[^/]+)/([^/]+)(/.+)?");

    private static final int ARCHIVES_AT_ONCE = 4;

    private final Storage source;
    private final StoredFiles files;
    private final Collection<DamagedBackup> damage;
    private final Once.Each<String, Optional<Uploaded>> backups = new Once.Each<>();
    private final Once.Each<String, Map<String, Range>> archives = new Once.Each<>();

    private final Map<List<String>, PackedFiles> packed = new ConcurrentHashMap<>();
    private final Map<String, Boolean> uploadedHosts = new ConcurrentHashMap<>();

    /** The tables are keyed by their escaped names. */
    private record Uploaded(BackupFolder folder, Map<String, TableName> tables) {}

    /** @param holders the folder of its part, or the archives that may have it */
    private record UploadedFile(Optional<Compression> compression, List<String> holders, String part, String inPart) {
        String member() {
            return part + inPart;
        }

        boolean isPacked() {
            return compression.orElse(Compression.NONE) != Compression.NONE;
        }
    }

    private record Range(String key, long offset, long length) {}

    /** @param damage takes the faults of the archives, from any thread */
    EmbeddedLayout(Storage source, String opened, Collection<DamagedBackup> damage) {
        this.damage = damage;
        this.source = source;
        files = new StoredFiles(source, opened);
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return locate(key).flatMap(range -> {
            long skipped = Math.min(offset, range.length());
            return source.open(range.key(), range.offset() + skipped, Math.min(length, range.length() - skipped));
        });
    }

    @Override
    public Optional<Stat> stat(String key) {
        return locate(key)
                .flatMap(range -> source.stat(range.key())
                        .map(whole -> new Stat(Math.min(range.length(), whole.size()), whole.modifiedAt())));
    }

    @Override
    public Storage source() {
        return source;
    }

    @Override
    public boolean isPacked(String key) {
        return find(key).filter(UploadedFile::isPacked).isPresent();
    }

    @Override
    public void announce(String key, long size, Path stage) {
        UploadedFile file = find(key).orElseThrow();
        archivesOf(file).announce(file.member(), size, stage);
    }

    @Override
    public boolean read(String key, Job job, IOConsumer<InputStream> reader) {
        UploadedFile file = find(key).orElseThrow();
        return archivesOf(file).read(file.member(), job, reader);
    }

    @Override
    public void readEach(Set<String> keys, Job job, Function<String, IOConsumer<InputStream>> readers) {
        var byArchives = new HashMap<PackedFiles, Map<String, IOConsumer<InputStream>>>();
        for (String key : keys) {
            UploadedFile file = find(key).orElseThrow();
            byArchives
                    .computeIfAbsent(archivesOf(file), first -> new HashMap<>())
                    .put(file.member(), readers.apply(key));
        }
        Parallel.forEach(
                byArchives.entrySet(),
                ARCHIVES_AT_ONCE,
                job,
                wanted -> wanted.getKey().readEach(wanted.getValue(), job, damage::add));
    }

    private PackedFiles archivesOf(UploadedFile file) {
        return packed.computeIfAbsent(
                file.holders(),
                keys -> new PackedFiles(files, keys, file.compression().orElseThrow()));
    }

    private Optional<Range> locate(String key) {
        UploadedFile file = find(key).orElse(null);
        if (file == null) {
            return Optional.of(new Range(key, 0, Long.MAX_VALUE));
        }
        return file.holders().stream()
                .map(holder -> file.compression().isEmpty()
                        ? new Range(holder + file.inPart(), 0, Long.MAX_VALUE)
                        : archives.get(holder, () -> membersOf(holder)).get(file.member()))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Empty for a file that no upload has moved. */
    private Optional<UploadedFile> find(String key) {
        Matcher file = DATA_FILE.matcher(key);
        if (!file.matches()) {
            return Optional.empty();
        }
        return backups.get(file.group(1), () -> uploaded(file.group(1)))
                .filter(backup -> file.group(2) == null || wasUploadedBy(file.group(1) + "/" + file.group(2)))
                .flatMap(backup -> Optional.ofNullable(backup.tables().get(file.group(3)))
                        .map(table -> new UploadedFile(
                                backup.folder().json().compression(),
                                placesOf(backup.folder(), table, file.group(4)),
                                file.group(4),
                                requireNonNullElse(file.group(5), ""))));
    }

    /** Each host of a cluster uploads only its own statements and parts. The parts of other hosts may have the same names. */
    private boolean wasUploadedBy(String host) {
        return uploadedHosts.computeIfAbsent(
                host, folder -> !files.namesIn(folder + "metadata").isEmpty());
    }

    private List<String> placesOf(BackupFolder backup, TableName table, String part) {
        return unlessDamaged(() -> backup.table(table).placesOf(part), damage::add)
                .orElse(List.of());
    }

    /** Empty for a backup that lies as the server wrote it. */
    private Optional<Uploaded> uploaded(String name) {
        return unlessDamaged(() -> BackupFolder.read(files, List.of(), name, Set.of()), damage::add)
                .flatMap(found -> found)
                .filter(found -> !found.json().isLocal())
                .map(found -> new Uploaded(
                        found,
                        found.tableNames().stream()
                                .collect(toMap(Escaping.CURRENT::of, table -> table, (first, second) -> first))));
    }

    /** Of a damaged archive, it gives the members before the damage. The others then count as missing. */
    private Map<String, Range> membersOf(String tar) {
        var members = new HashMap<String, Range>();
        IOConsumer<InputStream> listing = stored -> {
            BoundedInputStream counted =
                    BoundedInputStream.builder().setInputStream(stored).get();
            TarReader.read(
                    counted,
                    (name, size, content) ->
                            members.put(name.replaceFirst("^/", ""), new Range(tar, counted.getCount(), size)));
        };
        try {
            if (!files.visit(tar, Job.unwatched(), listing)) {
                damage.add(files.damaged(tar, "is missing"));
            }
        } catch (DamagedBackup fault) {
            damage.add(fault);
        }
        return members;
    }
}
