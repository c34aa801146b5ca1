package dev.steward.archive.altinity;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.Once;
import dev.steward.archive.files.TarReader;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.sql.TableName;
import dev.steward.storage.ReadOnlyStorage;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;

/** Shows uploaded backups of the embedded mode as the server wrote them. An upload moves the files under {@code data/} into the tool's own layout. */
final class EmbeddedLayout implements ReadOnlyStorage {
    /** The backup, the escaped database and table, the part, and the file in it. The files of a Log table count as parts. */
    private static final Pattern DATA_FILE = Pattern.compile("([^/]+)/data/([^/]+/[^/]+)/([^/]+)(/.+)?");

    private final Storage source;
    private final StoredFiles files;
    private final Collection<DamagedBackup> damage;
    private final Map<String, Once<Optional<Uploaded>>> backups = new ConcurrentHashMap<>();
    private final Map<String, Once<Map<String, Range>>> archives = new ConcurrentHashMap<>();

    /** The tables are keyed by their escaped names. */
    private record Uploaded(BackupFolder folder, Map<String, TableName> tables) {}

    private record Range(String key, long offset, long length) {}

    /** @param damage takes the faults of the archives, from any thread */
    EmbeddedLayout(Storage source, String opened, Collection<DamagedBackup> damage) {
        this.damage = damage;
        this.source = source;
        files = new StoredFiles(source, opened);
    }

    /** The server's index asks for single files in any order, which a compressed archive cannot give. */
    static void requireReadable(BackupFolder backup) {
        if (backup.json().compression().orElse(Compression.NONE) != Compression.NONE) {
            throw new Failure(
                    "Backup " + backup.name() + " was made in clickhouse-backup's embedded mode and uploaded as "
                            + backup.json().dataFormat() + ". Steward reads such backups only without compression.",
                    "Download it with clickhouse-backup, and open its folder on the server's backup disk.");
        }
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return locate(key).flatMap(range -> {
            long skipped = Math.min(offset, range.length());
            return source.open(range.key(), range.offset() + skipped, Math.min(length, range.length() - skipped));
        });
    }

    @Override
    public OptionalLong size(String key) {
        return locate(key)
                .map(range ->
                        range.length() == Long.MAX_VALUE ? source.size(range.key()) : OptionalLong.of(range.length()))
                .orElse(OptionalLong.empty());
    }

    @Override
    public Optional<Instant> modifiedAt(String key) {
        return locate(key).flatMap(range -> source.modifiedAt(range.key()));
    }

    @Override
    public Storage source() {
        return source;
    }

    private Optional<Range> locate(String key) {
        Matcher file = DATA_FILE.matcher(key);
        Uploaded backup = !file.matches()
                ? null
                : backups.computeIfAbsent(file.group(1), name -> new Once<>(() -> uploaded(name)))
                        .get()
                        .orElse(null);
        if (backup == null) {
            return Optional.of(new Range(key, 0, Long.MAX_VALUE));
        }
        String inPart = requireNonNullElse(file.group(4), "");
        return Stream.ofNullable(backup.tables().get(file.group(2)))
                .flatMap(table -> placesOf(backup.folder(), table, file.group(3)).stream())
                .flatMap(place -> backup.folder().json().compression().isEmpty()
                        ? Stream.of(new Range(place + inPart, 0, Long.MAX_VALUE))
                        : Stream.ofNullable(archives.computeIfAbsent(place, tar -> new Once<>(() -> membersOf(tar)))
                                .get()
                                .get(file.group(3) + inPart)))
                .findFirst();
    }

    private List<String> placesOf(BackupFolder backup, TableName table, String part) {
        try {
            return backup.table(table).placesOf(part);
        } catch (DamagedBackup fault) {
            damage.add(fault);
            return List.of();
        }
    }

    /** Empty for a backup that lies as the server wrote it. */
    private Optional<Uploaded> uploaded(String name) {
        Optional<BackupFolder> folder = BackupFolder.read(source, List.of(), name)
                .filter(found -> !found.json().isLocal());
        folder.ifPresent(EmbeddedLayout::requireReadable);
        return folder.map(found -> new Uploaded(
                found,
                found.tableNames().stream()
                        .collect(toMap(Escaping.CURRENT::of, table -> table, (first, second) -> first))));
    }

    /** Of a damaged archive, it gives the members before the damage. The others then count as missing. */
    private Map<String, Range> membersOf(String tar) {
        var members = new HashMap<String, Range>();
        try {
            Optional<Boolean> found = files.read(tar, Job.unwatched(), stored -> {
                BoundedInputStream counted =
                        BoundedInputStream.builder().setInputStream(stored).get();
                TarReader.read(
                        counted,
                        (name, size, content) ->
                                members.put(name.replaceFirst("^/", ""), new Range(tar, counted.getCount(), size)));
                return true;
            });
            if (found.isEmpty()) {
                damage.add(files.damaged(tar, "is missing"));
            }
        } catch (DamagedBackup fault) {
            damage.add(fault);
        }
        return members;
    }
}
