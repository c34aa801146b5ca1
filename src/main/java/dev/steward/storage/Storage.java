package dev.steward.storage;

import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Objects under keys, whose segments are separated by {@code /}. */
public interface Storage {
    /** Where this is, for messages. */
    String location();

    /** What ch-backup would call its {@code path_root}. */
    String pathRoot();

    /** The first segments of all keys that have more than one. */
    List<String> prefixes();

    /** Reserves a first segment. Of any number of callers, in any process, one gets true. */
    boolean claim(String prefix);

    /** Empty if there is no such object. */
    Optional<InputStream> open(String key);

    boolean exists(String key);

    /** A reader sees the old object or the whole new one, also after a crash. */
    void write(String key, Content content);

    /** Removes every object under a first segment. */
    void deleteAll(String prefix);
}
