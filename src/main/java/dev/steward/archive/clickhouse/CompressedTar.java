package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.Sink;
import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.storage.Digests;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A compressed tar, which can only be read from its start. The first pass reaches the index at its end, and keeps the statements
 * in memory. The second pass takes out all files that were announced.
 */
final class CompressedTar implements Container {
    private static final int LARGEST_KEPT = 4 << 20;
    private static final long MOST_KEPT = 128 << 20;
    /** Statements, mutations and access entities. Under a name made of its checksum, only its first words tell such a file. */
    private static final Pattern TEXT_NAME = Pattern.compile(".*(\\.sql|/mutations/\\d+\\.txt|/access[^/]*\\.txt)");

    private static final Pattern CHECKSUM_NAME = Pattern.compile("[\\p{XDigit}/]{32,33}");
    private static final Pattern TEXT_START = Pattern.compile("CREATE |block number|[\\p{XDigit}-]{36}\\t");

    /** Ends a pass that has found all that it was looking for. */
    private static final class Found extends RuntimeException {}

    private final StoredObject file;
    private final ArchiveKind kind;
    private final Set<String> members = new HashSet<>();
    private final Map<String, byte[]> kept = new HashMap<>();
    /** For each folder, the files that the next pass is to put there, with their sizes. */
    private final Map<Path, Map<String, Long>> announced = new HashMap<>();

    private final String stagePrefix = UUID.randomUUID() + "-";
    private long keptBytes;

    CompressedTar(StoredObject file, ArchiveKind kind) {
        this.file = file;
        this.kind = kind;
    }

    @Override
    public String name() {
        return file.key();
    }

    @Override
    public boolean readIndex(IndexReader.Visitor visitor, Job job) throws IOException {
        pass(job, (member, size, content) -> {
            if (!members.add(member)) {
                return;
            }
            if (member.equals(IndexReader.INDEX)) {
                Container.readIndexInArchive(content, visitor);
            } else if (size <= LARGEST_KEPT && keptBytes < MOST_KEPT) {
                keepIfText(member, content);
            }
        });
        return members.contains(IndexReader.INDEX);
    }

    @Override
    public synchronized long announce(String member, long size, Path stage) {
        return kept.containsKey(member)
                        || Files.exists(staged(member, stage))
                        || announced
                                        .computeIfAbsent(stage, absent -> new HashMap<>())
                                        .putIfAbsent(member, size)
                                != null
                ? 0
                : size;
    }

    @Override
    public boolean read(String member, @Nullable Path stage, Job job, Reader reader) throws IOException {
        byte[] text = kept.get(member);
        if (text != null) {
            reader.read(new ByteArrayInputStream(text));
        } else if (!members.contains(member)) {
            return false;
        } else if (stage != null && fetch(member, stage, job)) {
            Path copy = staged(member, stage);
            try (InputStream content = new StoredObject(new FolderStorage(stage), String.valueOf(copy.getFileName()))
                    .open(0, Long.MAX_VALUE)) {
                reader.read(content);
            }
        } else {
            passFor(Set.of(member), job.subJob(progress -> job.advance(0)), any -> reader);
        }
        return true;
    }

    @Override
    public void readEach(
            Set<String> wanted, Job job, Function<String, Reader> readers, BiConsumer<String, IOException> report) {
        var unread = new HashSet<>(wanted);
        try {
            passFor(wanted, job.subJob(progress -> job.advance(0)), member -> content -> {
                readers.apply(member).read(content);
                unread.remove(member);
            });
        } catch (IOException damage) {
            unread.forEach(member -> report.accept(member, damage));
        }
    }

    /** Returns whether the folder has the file afterwards. */
    private synchronized boolean fetch(String member, Path stage, Job job) throws IOException {
        Map<String, Long> sizes = announced.getOrDefault(stage, Map.of());
        if (sizes.containsKey(member)) {
            // The job's own bar counts the rows that are loaded.
            Job unpacking = job.subJob(progress -> job.describe(progress.activity() + " (" + progress.figures() + ")"));
            passFor(Set.copyOf(sizes.keySet()), unpacking, next -> content -> {
                Path copy = staged(next, stage);
                LocalFiles.deleteTree(copy);
                // One byte too many shows that the file is longer than the index says, and cannot fill the disk.
                StoredFiles.writeTo(
                        copy,
                        out -> Sink.copy(
                                BoundedInputStream.builder()
                                        .setInputStream(content)
                                        .setMaxCount(sizes.getOrDefault(next, 0L) + 1)
                                        .get(),
                                out));
                sizes.remove(next);
            });
            announced.remove(stage);
            job.describe("Reading the rows from " + name());
        }
        return Files.exists(staged(member, stage));
    }

    private Path staged(String member, Path stage) {
        return stage.resolve(stagePrefix + Digests.sha256Of(member.getBytes(UTF_8)));
    }

    private void keepIfText(String member, InputStream content) throws IOException {
        boolean named = TEXT_NAME.matcher(member).matches();
        if (named || CHECKSUM_NAME.matcher(member).matches()) {
            byte[] bytes = content.readAllBytes();
            if (named
                    || TEXT_START
                            .matcher(new String(bytes, 0, Math.min(40, bytes.length), UTF_8))
                            .lookingAt()) {
                kept.put(member, bytes);
                keptBytes += bytes.length;
            }
        }
    }

    private void passFor(Set<String> wanted, Job job, Function<String, Reader> readers) throws IOException {
        var left = new HashSet<>(wanted);
        try {
            pass(job, (member, size, content) -> {
                if (left.remove(member)) {
                    readers.apply(member).read(content);
                }
                if (left.isEmpty()) {
                    throw new Found();
                }
            });
        } catch (Found all) {
            // The checksums of the files make it needless to read the rest of the archive.
        }
    }

    private void pass(Job job, TarReader.Visitor visitor) throws IOException {
        long size = file.size();
        job.begin("Unpacking " + name(), size, Progress.Unit.BYTES);
        try (InputStream stored = new ProxyInputStream(file.open(0, size)) {
                    @Override
                    protected void afterRead(int bytes) {
                        job.throwIfCancelled();
                        job.advance(Math.max(0, bytes));
                    }
                };
                InputStream plain = new BufferedInputStream(kind.decompress(stored), 1 << 16)) {
            TarReader.read(plain, (member, length, content) -> {
                job.throwIfCancelled();
                visitor.visit(Container.plainName(member), length, content);
            });
        }
    }
}
