package dev.steward.testing;

import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.ProxyInputStream;

/** Counts the bytes that are read from a storage. It cannot be written to. */
public final class CountingStorage implements Storage {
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
    public String location() {
        return source.location();
    }

    @Override
    public String rootName() {
        return source.rootName();
    }

    @Override
    public List<String> prefixes() {
        return source.prefixes();
    }

    @Override
    public List<String> files() {
        return source.files();
    }

    @Override
    public List<String> keys(String prefix) {
        return source.keys(prefix);
    }

    @Override
    public OptionalLong size(String key) {
        return source.size(key);
    }

    @Override
    public Optional<Instant> modifiedAt(String key) {
        return source.modifiedAt(key);
    }

    @Override
    public boolean claim(String prefix) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void write(String key, Content content) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void delete(String key) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deleteAll(String prefix) {
        throw new UnsupportedOperationException();
    }
}
