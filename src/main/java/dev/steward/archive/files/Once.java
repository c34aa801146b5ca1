package dev.steward.archive.files;

import dev.steward.archive.DamagedBackup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Reads a file once. It remembers damage too, so that a bad tarball is not fetched again for each of its tables. */
public final class Once<T> {
    /** The same for each of many files. */
    public static final class Each<K, T> {

        private final Map<K, Once<T>> all = new ConcurrentHashMap<>();

        public T get(K key, Supplier<T> reading) {
            return all.computeIfAbsent(key, first -> new Once<>(reading)).get();
        }
    }

    private Supplier<T> source;

    public Once(Supplier<T> reading) {
        source = () -> {
            try {
                T value = reading.get();
                source = () -> value;
                return value;
            } catch (DamagedBackup damage) {
                source = () -> {
                    throw damage;
                };
                throw damage;
            }
        };
    }

    public synchronized T get() {
        return source.get();
    }
}
