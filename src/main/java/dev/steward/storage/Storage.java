package dev.steward.storage;

import dev.steward.failure.BadInput;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Objects under keys, whose segments are separated by {@code /}. It is safe to share between threads. */
public interface Storage {
    /** How many requests are worth having under way at once. */
    int PARALLEL_REQUESTS = 16;

    /** Where this is, for messages. */
    String location();

    /** What ch-backup would call its {@code path_root}. */
    String pathRoot();

    /** The first segments of all keys that have more than one. */
    List<String> prefixes();

    /** Every key under a first segment. */
    List<String> keys(String prefix);

    /** Reserves a first segment. Of any number of callers, in any process, at most one gets true. */
    boolean claim(String prefix);

    /** Empty if there is no such object. */
    Optional<InputStream> open(String key);

    boolean exists(String key);

    /** A reader sees the old object or the whole new one, also after a crash. */
    void write(String key, Content content);

    /** One that is absent is no fault. */
    void delete(String key);

    /** Removes every object under a first segment, and its claim. */
    void deleteAll(String prefix);

    /** Keys are built from names found in backups, so none is trusted to stay inside the storage. */
    default String requireInside(String key) {
        for (String segment : key.split("/", -1)) {
            if (segment.isEmpty()
                    || segment.equals(".")
                    || segment.equals("..")
                    || segment.indexOf('\\') >= 0
                    || segment.indexOf(0) >= 0) {
                throw new BadInput(
                        "\"" + key + "\" is not a name inside " + location() + ".",
                        "Give a backup's name, not a path.");
            }
        }
        return key;
    }
}
