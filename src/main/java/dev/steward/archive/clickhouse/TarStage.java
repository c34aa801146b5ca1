package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.files.Sink;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Takes the announced files out of a compressed tar in one pass, which goes no further than the file that is asked for. A file
 * waits in a folder until its last use. A server writes part after part, so the folder rarely holds more than one part.
 */
final class TarStage implements AutoCloseable {
    /** Many parts share such files, and a part that is loaded a second time should not start the pass again for them. */
    private static final long LARGEST_KEPT = 64 << 10;

    private static final class Member {
        private final long size;
        private int announced;
        private int used;
        private boolean waitsLong;

        Member(long size) {
            this.size = size;
        }
    }

    private final Path folder;
    private final TarCursor cursor;
    private final String prefix = UUID.randomUUID() + "-";

    /** By their positions in the tar. */
    private final Map<Integer, Member> members = new HashMap<>();

    private final NavigableSet<Integer> unfetched = new TreeSet<>();
    private int furthest = -1;

    TarStage(Path folder, TarCursor cursor) {
        this.folder = folder;
        this.cursor = cursor;
    }

    /** Takes the position and size of each file of a part. Returns the bytes that the pass will meet before it is their turn. */
    synchronized long announce(List<Map.Entry<Integer, Long>> files) {
        int reached = furthest;
        long early = 0;
        for (var file : files) {
            Member member = members.computeIfAbsent(file.getKey(), position -> {
                unfetched.add(position);
                return new Member(file.getValue());
            });
            member.announced++;
            if (file.getKey() <= reached && !member.waitsLong) {
                member.waitsLong = true;
                early += member.size;
            }
            furthest = Math.max(furthest, file.getKey());
        }
        return early;
    }

    /** Returns false if the member was not announced. */
    boolean read(int position, LongConsumer progress, IOConsumer<InputStream> reader) throws IOException {
        if (!fetch(position, progress)) {
            return false;
        }
        try (InputStream content =
                new StoredObject(new FolderStorage(folder), prefix + position).open(0, Long.MAX_VALUE)) {
            reader.accept(content);
        }
        release(position);
        return true;
    }

    @Override
    public synchronized void close() {
        cursor.close();
        members.keySet().stream()
                .filter(position -> !unfetched.contains(position))
                .map(this::copyOf)
                .forEach(LocalFiles::deleteTree);
        members.clear();
    }

    private synchronized boolean fetch(int wanted, LongConsumer progress) throws IOException {
        while (unfetched.contains(wanted)) {
            int next = unfetched.first();
            // One byte too many shows that the file is longer than the index says, and cannot fill the disk.
            long most = requireNonNull(members.get(next)).size + 1;
            LocalFiles.deleteTree(copyOf(next));
            cursor.read(
                    next,
                    progress,
                    content -> Sink.copy(
                            BoundedInputStream.builder()
                                    .setInputStream(content)
                                    .setMaxCount(most)
                                    .get(),
                            copyOf(next)));
            unfetched.remove(next);
        }
        if (unfetched.isEmpty()) {
            cursor.close();
        }
        return members.containsKey(wanted);
    }

    private synchronized void release(int position) {
        Member member = members.get(position);
        if (member != null
                && ++member.used >= member.announced
                && (member.announced == 1 || member.size > LARGEST_KEPT)) {
            members.remove(position);
            LocalFiles.deleteTree(copyOf(position));
        }
    }

    private Path copyOf(int position) {
        return folder.resolve(prefix + position);
    }
}
