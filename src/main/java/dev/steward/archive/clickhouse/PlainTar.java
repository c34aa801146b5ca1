package dev.steward.archive.clickhouse;

import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** A tar without compression. Its headers are read once, and then each file is read where it lies. */
final class PlainTar implements Container {
    /** Passing over fewer bytes saves less than a new request costs. */
    private static final long SHORTEST_JUMP = 256 << 10;

    private record Place(long offset, long size) {}

    private final StoredObject file;
    private final Map<String, Place> members = new HashMap<>();

    PlainTar(StoredObject file) {
        this.file = file;
    }

    @Override
    public String name() {
        return file.key();
    }

    @Override
    public boolean readIndex(IndexReader.Visitor visitor, Job job) throws IOException {
        long size = file.size();
        job.begin("Reading " + name(), size, Progress.Unit.BYTES);
        try (var in = new Headers(size)) {
            TarReader.read(in, (member, length, content) -> {
                job.throwIfCancelled();
                job.advanceTo(in.position);
                members.putIfAbsent(Container.plainName(member), new Place(in.position, length));
                in.passOver(length);
            });
        }
        return read(IndexReader.INDEX, null, job, index -> Container.readIndexInArchive(index, visitor));
    }

    @Override
    public boolean read(String member, @Nullable Path stage, Job job, IOConsumer<InputStream> reader)
            throws IOException {
        Place place = members.get(member);
        if (place != null) {
            try (InputStream content = file.open(place.offset, place.size)) {
                reader.accept(content);
            }
        }
        return place != null;
    }

    /** The tar library skips a member by reading it. This stream answers such reads without fetching the bytes. */
    private final class Headers extends InputStream {
        private final long size;
        private InputStream in = InputStream.nullInputStream();
        private long position;
        private long resumeAt;

        Headers(long size) {
            this.size = size;
        }

        void passOver(long length) {
            if (length >= SHORTEST_JUMP) {
                resumeAt = position + Math.min(length, size - position);
            }
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (position == resumeAt) {
                in.close();
                in = new BufferedInputStream(file.open(position, size - position));
                resumeAt = -1;
            }
            int count =
                    position < resumeAt ? (int) Math.min(length, resumeAt - position) : in.read(into, offset, length);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
