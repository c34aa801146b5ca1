package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.text.Amounts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A compressed tar, which can only be read from its start. The first pass reaches the index at its end, notes the order of the
 * members, and keeps the statements in memory. The second pass takes out the files that were announced.
 */
final class CompressedTar implements Container {
    private static final int LARGEST_KEPT = 4 << 20;
    private static final long MOST_KEPT = 128 << 20;

    /** What a kept file costs beyond its bytes. */
    private static final int OVERHEAD = 64;

    /** Statements, mutations, access entities, and the files that describe a partition. */
    private static final Pattern KEPT_NAME = Pattern.compile(
            ".*(\\.sql|/mutations/\\d+\\.txt|/access[^/]*\\.txt|/(count|columns)\\.txt|/partition\\.dat)");

    /** Under a name made of its checksum, only its first words or its small size tell such a file. */
    private static final Pattern CHECKSUM_NAME = Pattern.compile("[\\p{XDigit}/]{32,33}");

    private static final Pattern KEPT_START =
            Pattern.compile("CREATE |block number|columns format|[\\p{XDigit}-]{36}\\t");
    private static final int START_LENGTH = 40;

    /** A count or a partition's value may be stored only as an equal file with another name. */
    private static final int LARGEST_NUMBER = 8;

    private final StoredObject file;
    private final ArchiveKind kind;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, byte[]> kept = new HashMap<>();
    private final Map<Path, TarStage> stages = new ConcurrentHashMap<>();
    private int count;
    private long keptBytes;
    private long storedSize;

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
        storedSize = file.size();
        job.begin("Unpacking " + name(), storedSize, Progress.Unit.BYTES);
        try (InputStream plain = new TarCursor(file, kind).fromStart(bytes -> {
            job.throwIfCancelled();
            job.advanceTo(bytes);
        })) {
            TarReader.read(plain, (stored, size, content) -> {
                job.throwIfCancelled();
                String member = Container.plainName(stored);
                if (positions.putIfAbsent(member, count++) != null) {
                    return;
                }
                if (member.equals(IndexReader.INDEX)) {
                    Container.readIndexInArchive(content, visitor);
                } else if (size <= LARGEST_KEPT && keptBytes < MOST_KEPT) {
                    keepIfSmall(member, size, content);
                }
            });
        }
        return positions.containsKey(IndexReader.INDEX);
    }

    @Override
    public boolean isSequential() {
        return true;
    }

    @Override
    public int positionOf(String member) {
        return positions.getOrDefault(member, -1);
    }

    @Override
    public long announce(List<Piece> pieces, Path stage) {
        return stages.computeIfAbsent(stage, folder -> new TarStage(folder, new TarCursor(file, kind)))
                .announce(pieces.stream()
                        .filter(piece -> positions.containsKey(piece.member()) && !kept.containsKey(piece.member()))
                        .map(piece -> Map.entry(positionOf(piece.member()), piece.size()))
                        .toList());
    }

    @Override
    public void withdraw(Path stage) {
        Optional.ofNullable(stages.remove(stage)).ifPresent(TarStage::close);
    }

    @Override
    public boolean read(String member, @Nullable Path stage, Job job, IOConsumer<InputStream> reader)
            throws IOException {
        byte[] bytes = kept.get(member);
        TarStage announced = stage == null ? null : stages.get(stage);
        int position = positionOf(member);
        // The job's own bar counts the rows that are loaded.
        LongConsumer progress = read -> {
            job.throwIfCancelled();
            job.describe("Unpacking " + name() + " (" + Amounts.bytes(read) + " of " + Amounts.bytes(storedSize) + ")");
        };
        if (bytes != null) {
            reader.accept(new ByteArrayInputStream(bytes));
        } else if (position >= 0 && (announced == null || !announced.read(position, progress, reader))) {
            try (var cursor = new TarCursor(file, kind)) {
                cursor.read(position, progress, reader);
            }
        }
        return position >= 0;
    }

    @Override
    public Scan scan(Job job) {
        var cursor = new TarCursor(file, kind);
        LongConsumer alive = read -> {
            job.throwIfCancelled();
            job.advance(0);
        };
        return new Scan() {
            @Override
            public void readEach(
                    Set<String> members,
                    Function<String, IOConsumer<InputStream>> readers,
                    BiConsumer<String, IOException> report) {
                var unread = new ArrayDeque<>(members.stream()
                        .filter(positions::containsKey)
                        .sorted(Comparator.comparingInt(CompressedTar.this::positionOf))
                        .toList());
                try {
                    for (; !unread.isEmpty(); unread.remove()) {
                        cursor.read(positionOf(unread.element()), alive, readers.apply(unread.element()));
                    }
                } catch (IOException damage) {
                    unread.forEach(member -> report.accept(member, damage));
                }
            }

            @Override
            public void close() {
                cursor.close();
            }
        };
    }

    private void keepIfSmall(String member, long size, InputStream content) throws IOException {
        boolean named = size <= LARGEST_NUMBER || KEPT_NAME.matcher(member).matches();
        if (named || CHECKSUM_NAME.matcher(member).matches()) {
            byte[] bytes = content.readAllBytes();
            String start = new String(bytes, 0, Math.min(bytes.length, START_LENGTH), UTF_8);
            if (named || size <= START_LENGTH || KEPT_START.matcher(start).lookingAt()) {
                kept.put(member, bytes);
                keptBytes += bytes.length + OVERHEAD;
            }
        }
    }
}
