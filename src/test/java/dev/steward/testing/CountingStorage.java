package dev.steward.testing;

import dev.steward.storage.ReadOnlyStorage;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.ProxyInputStream;

/** Counts the bytes that are read from a storage. It cannot be written to. */
public final class CountingStorage implements ReadOnlyStorage {
    private final Storage source;
    private final AtomicLong bytes = new AtomicLong();

    public CountingStorage(Storage source) {
        this.source = source;
    }

    public long bytesRead() {
        return bytes.get();
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return source.open(key, offset, length).map(in -> new ProxyInputStream(in) {
            @Override
            protected void afterRead(int count) {
                bytes.addAndGet(Math.max(0, count));
            }
        });
    }

    @Override
    public Storage source() {
        return source;
    }
}
