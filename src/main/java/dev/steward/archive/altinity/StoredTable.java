package dev.steward.archive.altinity;

import static java.util.function.Predicate.not;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.PartChecksums;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One table in one backup of a chain. It finds the place of each of its parts. */
final class StoredTable {
    private final BackupFolder backup;
    private final Escaping escaping;
    private final TableJson json;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Set<String>> archivesByDisk = new HashMap<>();
    private final Map<String, SharedArchives> sharedByDisk = new ConcurrentHashMap<>();
    private final Map<String, Boolean> copiedDisks = new ConcurrentHashMap<>();

    /** A part cannot be found in the base. The message is a clause that follows "These parts of shop.orders". */
    static final class BrokenChain extends Exception {
        BrokenChain(String clause) {
            super(clause);
        }

        BrokenChain(String clause, DamagedBackup cause) {
            super(clause, cause);
        }
    }

    /** A part as this table's file lists it. */
    record Entry(StoredTable table, String disk, TableJson.Part part) {
        /** Follows the chain to the backup that stores the part. */
        Entry stored() throws BrokenChain {
            Entry entry = this;
            while (!entry.table.stores(entry)) {
                entry = entry.table.inBase(entry.part.name(), table.json);
            }
            return entry;
        }

        /** For a stored part: a clause on why the backup has no files of it that can be read. Usually empty. */
        String whyUnreadable() {
            return table.whyUnreadable(this);
        }

        /** For a stored part. */
        PartSource source() {
            return table.sourceOf(this);
        }

        /** Older versions record only the size of all parts on a disk, so this may be an average. */
        long bytes() {
            if (table.backup.json().hasPointersOn(disk)) {
                // The recorded size is that of the pointers.
                return Math.max(Math.max(0, part.size()), table.json.totalBytes() / table.entries.size());
            }
            long average = table.json.size().getOrDefault(disk, 0L)
                    / table.partsOn(disk).size();
            return Math.max(0, part.size() > 0 ? part.size() : average);
        }
    }

    StoredTable(BackupFolder backup, Escaping escaping, TableJson json) {
        this.backup = backup;
        this.escaping = escaping;
        this.json = json;
        json.parts()
                .forEach((disk, parts) ->
                        parts.forEach(part -> entries.putIfAbsent(part.name(), new Entry(this, disk, part))));
        json.files().forEach((disk, names) -> archivesByDisk.put(disk, Set.copyOf(names)));
    }

    TableJson json() {
        return json;
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    /** The keys of what holds a part that this backup stores: its folder, its own archive, or all archives of its disk. */
    List<String> placesOf(String part) {
        Entry entry = entries.get(part);
        if (entry == null) {
            return List.of();
        }
        return backup.json()
                .compression()
                .map(compression ->
                        ownArchiveOf(entry, compression).map(List::of).orElseGet(() -> archivesOn(entry.disk())))
                .orElse(List.of(folderOf(entry)));
    }

    /** The disks on which the table had data, and of which the backup lists no part. */
    List<String> skippedDisks() {
        return json.size().entrySet().stream()
                .filter(disk -> disk.getValue() > 0
                        && partsOn(disk.getKey()).isEmpty()
                        && !json.brokenParts().containsKey(disk.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private List<TableJson.Part> partsOn(String disk) {
        return json.parts().getOrDefault(disk, List.of());
    }

    /** A download brings the parts of the base along, and leaves them marked as required. */
    private boolean stores(Entry entry) {
        return !entry.part().required() || (backup.json().isLocal() && hasFolderOf(entry));
    }

    /** The base is known only by its name, so another backup may have taken its place. */
    private Entry inBase(String part, TableJson asking) throws BrokenChain {
        String base = backup.json().requiredBackup();
        if (base.isEmpty()) {
            throw new BrokenChain("are stored in a base backup, but " + backup.name() + " does not name its base");
        }
        Entry entry;
        try {
            BackupFolder folder = backup.base()
                    .orElseThrow(() -> new BrokenChain(
                            "are stored in the base backup " + base + ", which is missing or unfinished"));
            entry = folder.tableNames().contains(json.name()) && !folder.json().isEmbedded()
                    ? folder.table(json.name()).entries.get(part)
                    : null;
        } catch (DamagedBackup damage) {
            throw new BrokenChain("are stored in the base backup " + base + ", which is damaged", damage);
        }
        if (entry == null) {
            throw new BrokenChain("are missing from the base backup " + base);
        }
        if (asking.disagreesOn(part, entry.table().json)) {
            throw new BrokenChain("have other hashes in the base backup " + base + ", which may have been replaced");
        }
        return entry;
    }

    private String whyUnreadable(Entry entry) {
        String disk = diskOf(entry);
        String type = backup.json().typeOf(disk);
        if (backup.json().hasPointersOn(disk)) {
            if (backup.objects().isEmpty()) {
                return "lay on the " + type + " disk " + disk
                        + ", and Steward has not found their copies under clickhouse-backup's object_disk_path";
            }
        } else if (!type.equals("local")) {
            return "lay on the " + type + " disk " + disk + ", and Steward does not read the files of such a disk";
        }
        if (backup.json().isLocal()) {
            return disk.equals("default") || copiedDisks.computeIfAbsent(disk, this::hasFoldersOf)
                    ? ""
                    : "lie in the folder backup/" + backup.name() + " on the server's disk " + disk
                            + ", and are not in this folder";
        }
        boolean uploaded = backup.json().compression().isPresent()
                ? !archivesByDisk.getOrDefault(disk, Set.of()).isEmpty()
                : backup.json().compressedSize() > 0 || copiedDisks.computeIfAbsent(disk, this::hasFoldersOf);
        return uploaded ? "" : "are listed in backup " + backup.name() + ", but were never uploaded";
    }

    private PartSource sourceOf(Entry entry) {
        StoredFiles files = backup.files();
        String disk = entry.disk();
        boolean hasPointers = backup.json().hasPointersOn(diskOf(entry));
        PartReading.Contents contents = hasPointers
                ? new CopiedObjects(
                        new StoredFiles(backup.objects().orElseThrow(), files.opened()), backup.name() + "/" + disk)
                : PartReading.Contents.AS_STORED;
        ToLongFunction<TableJson.Part> declared = part -> hasPointers ? 0 : part.size();
        TableJson.Part part = entry.part();
        Compression compression = backup.json().compression().orElse(null);
        if (compression == null) {
            return new PartSource.Folder(files, contents, folderOf(entry), declared.applyAsLong(part));
        }
        String own = ownArchiveOf(entry, compression).orElse(null);
        if (own != null) {
            long largest = part.size() > 0 ? part.size() : largestOn(disk);
            return new PartSource.Archive(
                    files, contents, own, compression, part.name(), declared.applyAsLong(part), largest);
        }
        SharedArchives shared = sharedByDisk.computeIfAbsent(disk, first -> {
            var sizes = new LinkedHashMap<String, Long>();
            partsOn(disk).stream()
                    .filter(not(TableJson.Part::required))
                    .forEach(stored -> sizes.put(stored.name(), declared.applyAsLong(stored)));
            return new SharedArchives(files, contents, shadow(), archivesOn(disk), compression, sizes, largestOn(disk));
        });
        return shared.sourceOf(part.name());
    }

    /** Their keys, in the order of their numbers: default_2 comes before default_10. */
    private List<String> archivesOn(String disk) {
        return archivesByDisk.getOrDefault(disk, Set.of()).stream()
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .map(archive -> shadow() + "/" + archive)
                .toList();
    }

    private Optional<String> ownArchiveOf(Entry entry, Compression compression) {
        return Stream.of(Escaping.values())
                .map(spelling -> entry.disk() + "_" + spelling.of(entry.part().name()) + "." + compression.extension())
                .filter(archivesByDisk.getOrDefault(entry.disk(), Set.of())::contains)
                .map(archive -> shadow() + "/" + archive)
                .findFirst();
    }

    private long largestOn(String disk) {
        long size = json.size().getOrDefault(disk, 0L);
        return size > 0 ? size : Long.MAX_VALUE;
    }

    private boolean hasFoldersOf(String disk) {
        return entries.values().stream().anyMatch(entry -> diskOf(entry).equals(disk) && hasFolderOf(entry));
    }

    private boolean hasFolderOf(Entry entry) {
        return backup.files().exists(folderOf(entry) + "/" + PartChecksums.FILE);
    }

    private String folderOf(Entry entry) {
        return shadow() + "/" + diskOf(entry) + "/" + entry.part().name();
    }

    private String diskOf(Entry entry) {
        return backup.json().isLocal() && !entry.part().rebalancedDisk().isEmpty()
                ? entry.part().rebalancedDisk()
                : entry.disk();
    }

    private String shadow() {
        return backup.name() + "/shadow/" + escaping.of(json.name());
    }
}
