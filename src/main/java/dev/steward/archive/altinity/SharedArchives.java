package dev.steward.archive.altinity;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The archives of one table and disk in a backup that cuts them by size. An archive holds several parts, and a part may go on
 * in the next archive. Nothing records where a part is, so the first reading goes through all archives and checks every part.
 */
final class SharedArchives {
    private static final int ARCHIVES_AT_ONCE = 3;

    private final StoredFiles files;
    private final String folder;
    private final List<String> archives;
    private final Compression compression;
    private final Map<String, Long> declared;
    private final long largest;

    /** The parts that were announced, each with the folder in which it may wait. */
    private final Map<String, Path> expected = new HashMap<>();

    private final Map<String, Path> waiting = new HashMap<>();
    private @Nullable Survey survey;

    /**
     * @param archives their names in the folder
     * @param declared the recorded size of each part, or 0
     * @param largest the most bytes that the files of an archive may have together
     */
    SharedArchives(
            StoredFiles files,
            String folder,
            List<String> archives,
            Compression compression,
            Map<String, Long> declared,
            long largest) {
        this.files = files;
        this.folder = folder;
        // By their numbers: default_2 comes before default_10.
        this.archives = archives.stream()
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .toList();
        this.compression = compression;
        this.declared = declared;
        this.largest = largest;
    }

    PartSource sourceOf(String part) {
        return new PartSource() {
            @Override
            public String place() {
                return folder;
            }

            @Override
            public PartReading.Result read(@Nullable Path destination, Job job) {
                Survey all = survey(job);
                PartReading.Result checked = all.resultOf(part);
                if (destination == null || !checked.fault().isEmpty()) {
                    return checked;
                }
                return takeOut(part, all, destination, job);
            }

            @Override
            public long announce(Path scratch) {
                return expect(part, scratch);
            }
        };
    }

    /** A restore takes the parts in about the order of the archives, so only the parts of a few archives wait at a time. */
    private synchronized long expect(String part, Path scratch) {
        boolean isFirst = expected.isEmpty();
        expected.put(part, scratch);
        return isFirst && largest < Long.MAX_VALUE
                ? largest / archives.size() * Math.min(archives.size(), ARCHIVES_AT_ONCE)
                : 0;
    }

    /** The expected parts in the same archives are unpacked too, so that an archive is not read again for each of its parts. */
    private synchronized PartReading.Result takeOut(String part, Survey all, Path destination, Job job) {
        long size = declared.getOrDefault(part, 0L);
        expected.remove(part);
        Path unpacked = waiting.remove(part);
        if (unpacked != null && Files.isDirectory(unpacked)) {
            var scratch = new StoredFiles(new FolderStorage(LocalFiles.parentOf(unpacked)), files.opened());
            PartReading.Result result =
                    new PartSource.Folder(scratch, String.valueOf(unpacked.getFileName()), size).read(destination, job);
            LocalFiles.deleteTree(unpacked);
            return result;
        }
        var readings = new HashMap<String, PartReading>();
        var neighbours = new HashMap<String, Path>();
        expected.forEach((other, scratch) -> {
            // The folder above is gone if the work that announced the part has ended.
            if (all.archivesOf(part).containsAll(all.archivesOf(other))
                    && Files.isDirectory(LocalFiles.parentOf(scratch))) {
                Path place = scratch.resolve(UUID.randomUUID().toString());
                neighbours.put(other, place);
                readings.put(other, new PartReading(place, job.subJob(progress -> {})));
            }
        });
        var wanted = new PartReading(destination, job);
        readings.put(part, wanted);
        for (String archive : all.archivesOf(part)) {
            unpack(archive, job, (name, length, content) -> {
                PartReading reading = readings.get(ownerOf(name));
                if (reading != null) {
                    reading.add(name.substring(name.indexOf('/') + 1), content);
                }
            });
        }
        expected.keySet().removeAll(neighbours.keySet());
        waiting.putAll(neighbours);
        return wanted.finish(size);
    }

    private static String ownerOf(String member) {
        return member.substring(0, Math.max(0, member.indexOf('/')));
    }

    private synchronized Survey survey(Job job) {
        if (survey == null) {
            survey = new Survey(job);
        }
        return survey;
    }

    private void unpack(String archive, Job job, TarReader.Visitor visitor) {
        if (!files.unpack(folder + "/" + archive, compression, largest, job, visitor)) {
            throw files.damaged(folder + "/" + archive, "is missing");
        }
    }

    /** One pass through all archives. The tool writes the files of a part one after the other. */
    private final class Survey {
        private final Map<String, Set<String>> archivesByPart = new HashMap<>();
        private final Map<String, PartReading.Result> results = new HashMap<>();
        private final Map<String, DamagedBackup> damage = new LinkedHashMap<>();
        private String part = "";
        private PartReading reading;

        Survey(Job job) {
            reading = new PartReading(null, job);
            for (String archive : archives) {
                try {
                    unpack(archive, job, (name, size, content) -> take(archive, name, content, job));
                } catch (DamagedBackup fault) {
                    damage.put(archive, fault);
                }
            }
            endPart();
        }

        Set<String> archivesOf(String wanted) {
            return archivesByPart.getOrDefault(wanted, Set.of());
        }

        /** Where an archive is damaged, that is the likely cause of a part that is not whole. */
        PartReading.Result resultOf(String wanted) {
            PartReading.Result result = results.getOrDefault(wanted, PartReading.Result.of("is missing"));
            damage.entrySet().stream()
                    .filter(archive ->
                            !result.fault().isEmpty() || archivesOf(wanted).contains(archive.getKey()))
                    .findFirst()
                    .ifPresent(archive -> archive.getValue().raise());
            return result;
        }

        private void take(String archive, String name, InputStream content, Job job) throws IOException {
            String owner = ownerOf(name);
            if (owner.isEmpty() || !declared.containsKey(owner)) {
                throw new MalformedFile("holds a file that belongs to no part of the table");
            }
            if (!owner.equals(part)) {
                endPart();
                part = owner;
                reading = new PartReading(null, job);
            }
            archivesByPart
                    .computeIfAbsent(owner, first -> new LinkedHashSet<>())
                    .add(archive);
            reading.add(name.substring(owner.length() + 1), content);
        }

        private void endPart() {
            results.put(part, reading.finish(declared.getOrDefault(part, 0L)));
        }
    }
}
