package dev.steward.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** Storage in memory, for a few small objects that Steward makes up itself. */
public final class MemoryStorage implements Storage {
    private final String location;
    private final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final Map<String, Instant> times = new ConcurrentHashMap<>();
    private final Set<String> claims = ConcurrentHashMap.newKeySet();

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
    public List<String> prefixes() {
        return objects.keySet().stream()
                .filter(key -> key.contains("/"))
                .map(key -> key.substring(0, key.indexOf('/')))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public List<String> files() {
        return objects.keySet().stream().filter(key -> !key.contains("/")).toList();
    }

    @Override
    public Optional<Instant> modifiedAt(String key) {
        return Optional.ofNullable(times.get(key)).filter(time -> exists(key));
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
                .map(bytes -> new ByteArrayInputStream(
                        bytes, (int) Math.min(offset, bytes.length), (int) Math.min(length, bytes.length)));
    }

    @Override
    public OptionalLong size(String key) {
        return Stream.ofNullable(objects.get(requireInside(key)))
                .mapToLong(bytes -> bytes.length)
                .findFirst();
    }

    @Override
    public void write(String key, Content content) {
        var bytes = new ByteArrayOutputStream();
        try {
            content.writeTo(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        objects.put(requireInside(key), bytes.toByteArray());
        times.put(key, Instant.now());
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
