package dev.steward.archive.altinity;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.PackedStorage;
import dev.steward.archive.files.Sink;
import dev.steward.archive.files.TarReader;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** The files of the embedded mode in one compressed archive, or in the archives of one table that were cut by size. */
final class PackedFiles {
    /** A file that will be read. The server stores equal files once, so several parts may need it. */
    private static final class Announced {
        private final Path copy;
        private final long size;
        private int uses;
        private boolean isUnpacked;

        Announced(Path stage, long size) {
            copy = stage.resolve(UUID.randomUUID().toString());
            this.size = size;
        }

        Path stage() {
            return LocalFiles.parentOf(copy);
        }
    }

    /** Ends a reading that has found its file. */
    private static final class Found extends RuntimeException {}

    private final StoredFiles files;
    private final List<String> archives;
    private final Compression compression;
    private final Map<String, Announced> announced = new HashMap<>();

    /** The archive of each file that has been seen. */
    private final Map<String, String> seen = new HashMap<>();

    private final Set<String> readWhole = new HashSet<>();

    PackedFiles(StoredFiles files, List<String> archives, Compression compression) {
        this.files = files;
        this.archives = archives;
        this.compression = compression;
    }

    synchronized void announce(String member, long size, Path stage) {
        announced.compute(
                        member,
                        (name, earlier) ->
                                earlier != null && earlier.stage().equals(stage) ? earlier : new Announced(stage, size))
                .uses++;
    }

    /** Returns false if there is no such file. */
    synchronized boolean read(String member, Job job, PackedStorage.Reader reader) {
        Announced wanted = announced.get(member);
        // The folder above is gone if the work that announced the file has ended.
        if (wanted == null || !Files.isDirectory(LocalFiles.parentOf(wanted.stage()))) {
            return readAlone(member, job, reader);
        }
        for (String archive : archives) {
            if (archives.size() > 1 && !seen.containsKey(member) && !readWhole.contains(archive)) {
                // Only looks, so that the archives of other parts do not fill the scratch folder.
                pass(archive, job, (name, size, content) -> {});
            }
            if (!wanted.isUnpacked && mayHold(archive, member)) {
                unpackWith(wanted, archive, job);
            }
        }
        if (!wanted.isUnpacked) {
            return false;
        }
        new StoredFiles(new FolderStorage(wanted.stage()), files.opened())
                .read(String.valueOf(wanted.copy.getFileName()), job, content -> {
                    reader.read(content);
                    return true;
                });
        if (--wanted.uses == 0) {
            announced.remove(member);
            LocalFiles.deleteTree(wanted.copy);
        }
        return true;
    }

    /** It goes on after a damaged archive. */
    synchronized void readEach(Map<String, PackedStorage.Reader> readers, Job job, Consumer<DamagedBackup> report) {
        var left = new HashMap<>(readers);
        for (String archive : archives) {
            try {
                pass(archive, job, (name, size, content) -> {
                    PackedStorage.Reader reader = left.remove(name);
                    if (reader != null) {
                        reader.read(content);
                    }
                });
            } catch (DamagedBackup damage) {
                report.accept(damage);
            }
        }
    }

    private boolean readAlone(String member, Job job, PackedStorage.Reader reader) {
        try {
            archives.stream()
                    .filter(archive -> mayHold(archive, member))
                    .forEach(archive -> pass(archive, job, (name, size, content) -> {
                        if (name.equals(member)) {
                            reader.read(content);
                            throw new Found();
                        }
                    }));
            return false;
        } catch (Found found) {
            return true;
        }
    }

    /** A file that several parts share brings only such files along, because the rest of its archive may be needed much later. */
    private void unpackWith(Announced wanted, String archive, Job job) {
        pass(archive, job, (name, size, content) -> {
            Announced file = announced.get(name);
            if (file != null
                    && !file.isUnpacked
                    && file.stage().equals(wanted.stage())
                    && (wanted.uses == 1 || file.uses > 1)) {
                if (size > file.size) {
                    throw new MalformedFile("holds a file " + name + " that is longer than the index declares");
                }
                LocalFiles.deleteTree(file.copy);
                try (OutputStream out = LocalFiles.create(file.copy)) {
                    Sink.copy(content, out);
                } catch (UncheckedIOException e) {
                    throw new FileFailure("write", file.copy, requireNonNull(e.getCause()));
                }
                file.isUnpacked = true;
            }
        });
    }

    private boolean mayHold(String archive, String member) {
        return seen.containsKey(member) ? archive.equals(seen.get(member)) : !readWhole.contains(archive);
    }

    /** The server's index declares the size of each file, and the tool declares none. */
    private void pass(String archive, Job job, TarReader.Visitor visitor) {
        boolean found = files.unpack(archive, compression, Long.MAX_VALUE, job, (name, size, content) -> {
            job.advance(0);
            seen.put(name, archive);
            visitor.visit(name, size, content);
        });
        if (!found) {
            throw files.damaged(archive, "is missing");
        }
        readWhole.add(archive);
    }
}
