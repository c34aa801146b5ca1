package dev.steward.archive.files;

import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.function.IOConsumer;

/** A storage in which some objects lie together in compressed archives, which can only be read from their start. */
public interface PackedStorage extends Storage {

    /** Such an object cannot be opened. It is read with the methods below. */
    boolean isPacked(String key);

    /** Says that the object will be read, and that it may wait in this folder until then. */
    void announce(String key, long size, Path stage);

    /** Returns false if there is no such object. */
    boolean read(String key, Job job, IOConsumer<InputStream> reader) throws IOException;

    /** Reads each archive once. It passes over the objects that are missing or cannot be unpacked. */
    void readEach(Set<String> keys, Job job, Function<String, IOConsumer<InputStream>> readers);
}
