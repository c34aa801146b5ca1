package dev.steward.storage;

import dev.steward.failure.Refusal;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** A view of another storage. It passes on every read that it does not override, and refuses every write. */
public interface ReadOnlyStorage extends Storage {
    Storage source();

    @Override
    default String location() {
        return source().location();
    }

    @Override
    default String rootName() {
        return source().rootName();
    }

    @Override
    default Top top() {
        return source().top();
    }

    @Override
    default List<String> keys(String prefix) {
        return source().keys(prefix);
    }

    @Override
    default Optional<InputStream> open(String key, long offset, long length) {
        return source().open(key, offset, length);
    }

    @Override
    default Optional<Stat> stat(String key) {
        return source().stat(key);
    }

    @Override
    default boolean claim(String prefix) {
        throw readOnly();
    }

    @Override
    default void write(String key, Content content) {
        throw readOnly();
    }

    @Override
    default void delete(String key) {
        throw readOnly();
    }

    @Override
    default void deleteAll(String prefix) {
        throw readOnly();
    }

    private Refusal readOnly() {
        return new Refusal(
                location() + " is one backup, and is opened for reading only.",
                "Name the folder that holds one sub-folder per backup.");
    }
}
