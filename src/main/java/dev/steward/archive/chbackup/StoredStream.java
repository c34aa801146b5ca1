package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Reads a file from the storage, with a size limit and a digest. A failure of the storage is not an {@link IOException}, so that it is not reported as damage. */
final class StoredStream extends InputStream {
    private final InputStream raw;
    private final String location;
    private final long largest;
    private final @Nullable MessageDigest digest;
    private final Job job;
    private long size;

    StoredStream(InputStream raw, String location, long largest, boolean digested, Job job) {
        this.raw = raw;
        this.location = location;
        this.largest = largest;
        this.digest = digested ? Digests.sha256() : null;
        this.job = job;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        job.throwIfCancelled();
        int count;
        try {
            count = raw.read(into, offset, length);
        } catch (IOException e) {
            throw new Failure(
                    "Reading " + location + " broke off.",
                    "Check the disk or the network, and try again.",
                    String.valueOf(e.getMessage()));
        }
        if (count > 0) {
            size += count;
            if (size > largest) {
                throw new Failure(
                        location + " is larger than the limit of " + Amounts.bytes(largest) + ".",
                        "Check that it belongs to a backup.");
            }
            if (digest != null) {
                digest.update(into, offset, count);
            }
            job.advance(count);
        }
        return count;
    }

    /** Reads the rest of the file, and returns its size and digest. */
    Manifest.StoredObject finish() {
        byte[] rest = new byte[1 << 13];
        while (read(rest, 0, rest.length) >= 0) {
            // Only the digest needs these bytes.
        }
        return new Manifest.StoredObject(size, Digests.hex(requireNonNull(digest)));
    }

    @Override
    public void close() {
        org.apache.commons.io.IOUtils.closeQuietly(raw);
    }
}
