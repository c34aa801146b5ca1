package dev.steward.storage;

import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects under keys, whose segments are separated by {@code /}. It is safe to share between threads. */
public interface Storage {
    /** How many requests are worth having under way at once. */
    int PARALLEL_REQUESTS = 16;

    /** An object's size, and when it was last written. Some SFTP servers give no time. */
    record Stat(long size, @Nullable Instant modifiedAt) {}

    /**
     * What one listing shows of the top of a storage. Both lists are sorted.
     *
     * @param prefixes the first segments of all keys that have more than one, without the folders that a file system keeps for itself
     * @param files the keys that have only one segment
     */
    record Top(List<String> prefixes, List<String> files) {
        /** The top of a disk or a share has these, and often only root may read them. Steward gives no backup such a name. */
        private static final Pattern SYSTEM_FOLDER = Pattern.compile(
                "(?i)lost\\+found|System Volume Information|\\$RECYCLE\\.BIN|[#@]recycle|@eaDir|[.#~]snapshots?"
                        + "|\\.(zfs|Trash(es|-\\d+)?|TemporaryItems|fseventsd|(Spotlight|DocumentRevisions)-V100)");

        public Top {
            prefixes = prefixes.stream()
                    .filter(name -> !SYSTEM_FOLDER.matcher(name).matches())
                    .distinct()
                    .sorted()
                    .toList();
            files = files.stream().sorted().toList();
        }
    }

    /** Where this is, for messages. */
    String location();

    /** The prefix within the bucket, or the name of the folder. */
    String rootName();

    Top top();

    default List<String> prefixes() {
        return top().prefixes();
    }

    /** False for a folder that does not exist yet. The first write creates it. */
    default boolean isThere() {
        return true;
    }

    /** Every key under a prefix of one or more whole segments. Empty if there is no such prefix. An object that exists during the whole call is listed, whatever other processes do. */
    List<String> keys(String prefix);

    /** The size of every object under such a prefix, by its key. */
    default Map<String, Long> sizes(String prefix) {
        var sizes = new ConcurrentHashMap<String, Long>();
        Parallel.forEach(
                keys(prefix),
                PARALLEL_REQUESTS,
                Job.unwatched(),
                key -> size(key).ifPresent(size -> sizes.put(key, size)));
        return sizes;
    }

    /** Reserves a first segment. Of any number of callers, in any process, at most one gets true. */
    boolean claim(String prefix);

    /** Reads at most {@code length} bytes from {@code offset} on. The stream ends early where the object ends. Empty if there is no such object. */
    Optional<InputStream> open(String key, long offset, long length);

    /** Reads the whole object. Empty if there is no such object. */
    default Optional<InputStream> open(String key) {
        return open(key, 0, Long.MAX_VALUE);
    }

    /** Empty if there is no such object. A folder is no object. */
    Optional<Stat> stat(String key);

    default OptionalLong size(String key) {
        return stat(key).stream().mapToLong(Stat::size).findFirst();
    }

    default Optional<Instant> modifiedAt(String key) {
        return stat(key).map(Stat::modifiedAt);
    }

    default boolean exists(String key) {
        return size(key).isPresent();
    }

    /** A reader sees the old object or the whole new one, also after a crash. */
    void write(String key, Content content);

    /** Does nothing if there is no such object. */
    void delete(String key);

    static void deleteEach(Storage storage, Stream<String> keys) {
        Parallel.forEach(keys.toList(), PARALLEL_REQUESTS, Job.unwatched(), storage::delete);
    }

    /** Removes every object under a prefix of whole segments, with its claim and its folders. */
    void deleteAll(String prefix);

    /** Refuses a key that would lead out of the storage. Keys are built from names found in backups, which cannot be trusted. */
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
