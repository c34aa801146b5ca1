package dev.steward.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** Storage in memory, for a few small objects that Steward makes up itself. */
public final class MemoryStorage implements Storage {
    private final String location;
    private final Map<String, Stored> objects = new ConcurrentSkipListMap<>();
    private final Set<String> claims = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Stored(byte[] bytes, Instant written) {}

    /** Messages name the storage by this location. */
    public MemoryStorage(String location) {
        this.location = location;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public String rootName() {
        return "";
    }

    @Override
    public Top top() {
        List<String> files =
                objects.keySet().stream().filter(key -> !key.contains("/")).toList();
        Stream<String> below = objects.keySet().stream().filter(key -> key.contains("/"));
        return new Top(below.map(key -> key.substring(0, key.indexOf('/'))).toList(), files);
    }

    @Override
    public List<String> keys(String prefix) {
        return objects.keySet().stream()
                .filter(key -> key.startsWith(prefix + "/"))
                .toList();
    }

    @Override
    public boolean claim(String prefix) {
        return keys(prefix).isEmpty() && claims.add(prefix);
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return Optional.ofNullable(objects.get(requireInside(key)))
                .map(Stored::bytes)
                .map(bytes -> new ByteArrayInputStream(
                        bytes, (int) Math.min(offset, bytes.length), (int) Math.min(length, bytes.length)));
    }

    @Override
    public Optional<Stat> stat(String key) {
        return Optional.ofNullable(objects.get(requireInside(key)))
                .map(file -> new Stat(file.bytes.length, file.written));
    }

    @Override
    public void write(String key, Content content) {
        var bytes = new ByteArrayOutputStream();
        Uncheck.run(() -> content.writeTo(bytes));
        objects.put(requireInside(key), new Stored(bytes.toByteArray(), Instant.now()));
    }

    @Override
    public void delete(String key) {
        objects.remove(key);
    }

    @Override
    public void deleteAll(String prefix) {
        keys(prefix).forEach(objects::remove);
        claims.remove(prefix);
    }
}
