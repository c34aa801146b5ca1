package dev.steward.archive.altinity;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.MalformedFile;
import dev.steward.job.Job;
import dev.steward.storage.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The archives of one table and disk in a backup that cuts them by size. An archive holds several parts, and a part may go on in
 * the next archive. Nothing records where a part is, but the tool packs the parts in the order of its list. So a part is looked
 * for where its turn must have come, and the other wanted parts are taken out on the way.
 */
final class SharedArchives {
    private static final int ARCHIVES_AT_ONCE = 4;

    /** A part, and the archives from which it has its files so far. Without a folder it is only checked. */
    private record Taking(PartReading reading, @Nullable Path folder, Set<Integer> archives) {
        /** The folder is gone if the work that announced the part has ended. */
        boolean serves(boolean onlyChecked) {
            return folder == null ? onlyChecked : !onlyChecked && Files.isDirectory(folder);
        }
    }

    private final StoredFiles files;
    private final PartReading.Contents contents;
    private final String folder;
    private final List<String> archives;
    private final Compression compression;
    private final Map<String, Long> declared;
    private final long largest;

    /** For each part, the bytes of all parts before it. So these numbers are also the order of the parts. */
    private final Map<String, Long> starts = new HashMap<>();

    private final long end;

    /** For each archive that has been read, the starts of its parts. */
    private final SortedMap<Integer, NavigableSet<Long>> known = new TreeMap<>();

    private final SortedMap<Integer, DamagedBackup> damage = new TreeMap<>();

    /** The parts that were announced, each with the folder in which it may wait. */
    private final Map<String, Path> expected = new HashMap<>();

    private final Set<String> checked = new HashSet<>();
    private final Map<String, Taking> waiting = new HashMap<>();

    /**
     * @param archives their keys, in their order
     * @param declared the recorded size of each part, or 0, in the order of the table's file
     * @param largest the most bytes that the files of all archives may have together
     */
    SharedArchives(
            StoredFiles files,
            PartReading.Contents contents,
            String folder,
            List<String> archives,
            Compression compression,
            Map<String, Long> declared,
            long largest) {
        this.files = files;
        this.contents = contents;
        this.folder = folder;
        this.archives = archives;
        this.compression = compression;
        this.declared = declared;
        this.largest = largest;
        long start = 0;
        for (var part : declared.entrySet()) {
            starts.put(part.getKey(), start);
            start += Math.max(1, part.getValue());
        }
        end = start;
    }

    PartSource sourceOf(String part) {
        return new PartSource() {
            @Override
            public String place() {
                return folder;
            }

            @Override
            public PartReading.Result read(@Nullable Path destination, Job job) {
                return takeOut(part, destination, job);
            }

            @Override
            public long announce(Path scratch) {
                return expect(part, scratch);
            }
        };
    }

    private synchronized long expect(String part, Path scratch) {
        boolean isFirst = !expected.containsValue(scratch);
        expected.put(part, scratch);
        return isFirst && largest < Long.MAX_VALUE ? room() : 0;
    }

    /** How many bytes of other parts may wait. A part that finds no room costs its archive another reading. */
    private long room() {
        return largest / archives.size() * Math.min(archives.size(), ARCHIVES_AT_ONCE);
    }

    private synchronized PartReading.Result takeOut(String part, @Nullable Path destination, Job job) {
        Taking taking = begin(part, destination);
        job.advance(taking.reading().bytes());
        for (Optional<Integer> next = nextArchiveFor(part, taking);
                next.isPresent();
                next = nextArchiveFor(part, taking)) {
            read(next.get(), part, taking, job);
        }
        long size = declared.getOrDefault(part, 0L);
        for (int archive = 0; archive < archives.size(); archive++) {
            // The parts may have been packed in another order.
            if (!known.containsKey(archive)
                    && !taking.reading().finish(size).fault().isEmpty()) {
                read(archive, part, taking, job);
            }
        }
        PartReading.Result result = taking.reading().finish(size);
        // Where an archive is damaged, that is the likely cause of a part that is not whole.
        damage.entrySet().stream()
                .filter(archive ->
                        !result.fault().isEmpty() || taking.archives().contains(archive.getKey()))
                .findFirst()
                .ifPresent(archive -> archive.getValue().raise());
        if (destination != null && taking.folder() != null && !destination.equals(taking.folder())) {
            LocalFiles.move(taking.folder(), destination);
        }
        return result;
    }

    /** Goes on with what was taken of the part on the way to others. */
    private Taking begin(String part, @Nullable Path destination) {
        if (destination != null) {
            expected.remove(part);
        } else if (!checked.add(part)) {
            // All parts are being checked once more.
            checked.retainAll(Set.of(part));
        }
        Taking begun = waiting.remove(part);
        return begun != null && begun.serves(destination == null) ? begun : newTaking(destination);
    }

    /** Empty once no other archive can have files of the part. */
    private Optional<Integer> nextArchiveFor(String part, Taking taking) {
        long start = starts.getOrDefault(part, 0L);
        int first = 0;
        int last = archives.size() - 1;
        for (var archive : known.entrySet()) {
            if (archive.getValue().contains(start) && !taking.archives().contains(archive.getKey())) {
                return Optional.of(archive.getKey());
            }
            first = archive.getValue().lower(start) == null ? first : archive.getKey();
            last = archive.getValue().higher(start) == null ? last : Math.min(last, archive.getKey());
        }
        int likely = taking.archives().stream().min(Comparator.naturalOrder()).orElse((int)
                ((double) start / end * archives.size()));
        return IntStream.rangeClosed(first, last)
                .boxed()
                .filter(archive -> !known.containsKey(archive))
                .min(Comparator.comparingInt(archive -> Math.abs(archive - likely)));
    }

    private void read(int archive, String part, Taking wanted, Job job) {
        var inside = new TreeSet<Long>();
        var takings = new HashMap<>(Map.of(part, wanted));
        Job aside = job.subJob(progress -> job.advance(0));
        var used = new AtomicLong(waiting.values().stream()
                .filter(other -> other.folder() != null)
                .mapToLong(other -> other.reading().bytes())
                .sum());
        try {
            boolean found = files.unpack(archives.get(archive), compression, largest, job, (name, size, content) -> {
                String owner = name.substring(0, Math.max(0, name.indexOf('/')));
                Long start = starts.get(owner);
                if (start == null) {
                    throw new MalformedFile("holds a file that belongs to no part of the table");
                }
                if (inside.add(start) && !owner.equals(part)) {
                    neighbour(owner, archive, wanted.folder() == null, used.get() < room())
                            .ifPresent(other -> takings.put(owner, other));
                }
                Taking taking = takings.get(owner);
                if (taking != null) {
                    used.addAndGet(owner.equals(part) ? 0 : size);
                    taking.reading().add(name.substring(owner.length() + 1), content, owner.equals(part) ? job : aside);
                }
            });
            if (!found) {
                throw files.damaged(archives.get(archive), "is missing");
            }
        } catch (DamagedBackup fault) {
            damage.put(archive, fault);
        }
        Set<Long> held = known.computeIfAbsent(archive, first -> new TreeSet<>());
        held.addAll(inside);
        takings.forEach((owner, taking) -> {
            if (!owner.equals(part)) {
                waiting.put(owner, taking);
            }
            if (held.contains(starts.getOrDefault(owner, 0L))) {
                taking.archives().add(archive);
            }
        });
    }

    /** Another part that is to be taken from this archive too. It stops waiting meanwhile, so that a reading that breaks off discards it. */
    private Optional<Taking> neighbour(String part, int archive, boolean onlyChecked, boolean hasRoom) {
        Taking begun = waiting.get(part);
        if (begun != null && begun.serves(onlyChecked)) {
            return begun.archives().contains(archive) || !(onlyChecked || hasRoom)
                    ? Optional.empty()
                    : Optional.ofNullable(waiting.remove(part));
        }
        if (onlyChecked) {
            return checked.contains(part) ? Optional.empty() : Optional.of(newTaking(null));
        }
        return Optional.ofNullable(expected.get(part))
                .filter(scratch -> hasRoom && Files.isDirectory(LocalFiles.parentOf(scratch)))
                .map(scratch -> scratch.resolve(UUID.randomUUID().toString()))
                .map(this::newTaking);
    }

    private Taking newTaking(@Nullable Path place) {
        return new Taking(new PartReading(place, contents), place, new HashSet<>());
    }
}
