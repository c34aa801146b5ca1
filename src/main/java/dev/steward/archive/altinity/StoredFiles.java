package dev.steward.archive.altinity;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.Download;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.TarReader;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Reads the files of a backup and of its bases. Damage is reported with the key of the file.
 *
 * @param opened the name of the backup that the user has opened
 */
record StoredFiles(Storage storage, String opened) {
    private static final long LARGEST_JSON = 256 << 20;

    /** Room for the headers of about 100,000 members. */
    private static final long TAR_OVERHEAD = 256 << 20;

    /** Empty if there is no such file. */
    private <T> Optional<T> read(String key, Job job, IOFunction<InputStream, T> parser) {
        Optional<InputStream> found = open(key, job);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = new BufferedInputStream(found.get(), 1 << 16)) {
            return Optional.of(parser.apply(in));
        } catch (IOException malformed) {
            throw damaged(key, String.valueOf(malformed.getMessage()));
        }
    }

    /** Empty if there is no such file. */
    Optional<InputStream> open(String key, Job job) {
        return inside(key, () -> storage.open(key)).map(in -> new Download(in, key + " in " + storage.location(), job));
    }

    /** Returns false if there is no such file. */
    boolean visit(String key, Job job, IOConsumer<InputStream> reader) {
        return read(key, job, content -> {
                    reader.accept(content);
                    return true;
                })
                .isPresent();
    }

    <T> Optional<T> json(String key, IOFunction<InputStream, T> parser) {
        String tooLarge = "is too large for a JSON file of a backup";
        return read(key, Job.unwatched(), in -> parser.apply(limited(in, LARGEST_JSON, tooLarge)));
    }

    /**
     * Hands over each file of an archive, under a name without the leading slash. Returns false if there is no such archive.
     *
     * @param declared the most bytes that its files may have together
     */
    boolean unpack(String key, Compression compression, long declared, Job job, TarReader.Visitor visitor) {
        String tooLarge = "unpacks to more than the " + Amounts.bytes(declared) + " that the backup declares";
        var room = new AtomicLong(declared);
        long withHeaders = Math.min(declared, Long.MAX_VALUE - TAR_OVERHEAD) + TAR_OVERHEAD;
        return visit(key, job, stored -> {
            try (InputStream tar = new Decompression(compression, stored)) {
                TarReader.read(limited(tar, withHeaders, tooLarge), (name, size, content) -> {
                    if (room.addAndGet(-size) < 0) {
                        throw new MalformedFile(tooLarge);
                    }
                    visitor.visit(name.startsWith("/") ? name.substring(1) : name, size, content);
                });
            }
        });
    }

    /** The names of all files under a folder, relative to that folder. */
    List<String> namesIn(String folder) {
        return inside(folder, () -> storage.keys(folder)).stream()
                .map(key -> key.substring(folder.length() + 1))
                .toList();
    }

    boolean exists(String key) {
        return inside(key, () -> storage.exists(key));
    }

    DamagedBackup damaged(String key, String fault) {
        return new DamagedBackup(opened, key + " " + fault);
    }

    static InputStream limited(InputStream in, long most, String fault) {
        return new ProxyInputStream(in) {
            private long count;

            @Override
            protected void afterRead(int bytes) throws MalformedFile {
                count += Math.max(0, bytes);
                if (count > most) {
                    throw new MalformedFile(fault);
                }
            }
        };
    }

    /** Keys are built from names in the backup, so a key that the storage refuses is damage, and no mistake of the user. */
    private <T> T inside(String key, Supplier<T> access) {
        try {
            storage.requireInside(key);
            return access.get();
        } catch (BadInput outside) {
            throw damaged(key, "is not a name that a file of a backup can have");
        }
    }
}
