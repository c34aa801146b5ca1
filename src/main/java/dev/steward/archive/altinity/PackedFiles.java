package dev.steward.archive.altinity;

import static dev.steward.archive.DamagedBackup.reportDamage;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.Sink;
import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;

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
        Announced file = announced.get(member);
        if (file == null || !file.stage().equals(stage)) {
            file = new Announced(stage, size);
            announced.put(member, file);
        }
        file.uses++;
    }

    /** Returns false if there is no such file. */
    synchronized boolean read(String member, Job job, IOConsumer<InputStream> reader) {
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
        var waiting = new StoredFiles(new FolderStorage(wanted.stage()), files.opened());
        waiting.visit(String.valueOf(wanted.copy.getFileName()), job, reader);
        if (--wanted.uses == 0) {
            announced.remove(member);
            LocalFiles.deleteTree(wanted.copy);
        }
        return true;
    }

    /** It goes on after a damaged archive. */
    synchronized void readEach(Map<String, IOConsumer<InputStream>> readers, Job job, Consumer<DamagedBackup> report) {
        var left = new HashMap<>(readers);
        TarReader.Visitor handingOver = (name, size, content) -> {
            IOConsumer<InputStream> reader = left.remove(name);
            if (reader != null) {
                reader.accept(content);
            }
        };
        archives.forEach(archive -> reportDamage(() -> pass(archive, job, handingOver), report));
    }

    private boolean readAlone(String member, Job job, IOConsumer<InputStream> reader) {
        try {
            archives.stream()
                    .filter(archive -> mayHold(archive, member))
                    .forEach(archive -> pass(archive, job, (name, size, content) -> {
                        if (name.equals(member)) {
                            reader.accept(content);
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
                Sink.copy(content, file.copy);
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
