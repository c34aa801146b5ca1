package dev.steward.archive.clickhouse;

import dev.steward.archive.files.TarReader;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a compressed tar forwards, and waits between two members. Only a member that it has passed makes it start again. */
final class TarCursor implements AutoCloseable {
    private final StoredObject file;
    private final ArchiveKind kind;
    private @Nullable TarReader tar;
    private int position;
    private long bytesRead;
    private LongConsumer progress = bytes -> {};

    TarCursor(StoredObject file, ArchiveKind kind) {
        this.file = file;
        this.kind = kind;
    }

    /** The whole tar. The listener gets the number of stored bytes that have been read. */
    InputStream fromStart(LongConsumer listener) throws IOException {
        progress = listener;
        bytesRead = 0;
        InputStream stored = new ProxyInputStream(file.open(0, file.size())) {
            @Override
            protected void afterRead(int bytes) {
                bytesRead += Math.max(0, bytes);
                progress.accept(bytesRead);
            }
        };
        try {
            return new BufferedInputStream(kind.decompress(stored), 1 << 16);
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    /** Reads the member at this position, counted from 0. */
    void read(int member, LongConsumer listener, IOConsumer<InputStream> reader) throws IOException {
        progress = listener;
        try {
            if (tar == null || member <= position) {
                close();
                tar = new TarReader(fromStart(listener));
                position = -1;
            }
            for (; position < member; position++) {
                if (tar.nextName() == null) {
                    throw new EOFException();
                }
            }
            reader.accept(CloseShieldInputStream.wrap(tar));
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(tar);
        tar = null;
    }
}
