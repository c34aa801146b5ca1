package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.files.Download;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A download with a size limit and a digest. It advances the job by its bytes. */
final class StoredStream extends Download {

    private final long largest;
    private final @Nullable MessageDigest digest;
    private long size;

    StoredStream(InputStream raw, String location, long largest, @Nullable MessageDigest digest, Job job) {
        super(digest == null ? raw : new DigestInputStream(raw, digest), location, job);
        this.largest = largest;
        this.digest = digest;
    }

    @Override
    protected void afterRead(int count) {
        size += Math.max(0, count);
        if (size > largest) {
            throw new Failure(
                    location + " is larger than the limit of " + Amounts.bytes(largest) + ".",
                    "Check that it belongs to a backup.");
        }
        job.advance(Math.max(0, count));
    }

    /** Skips by reading, so that the digest has every byte. */
    @Override
    public long skip(long bytes) throws IOException {
        return IOUtils.skip(this, bytes);
    }

    /** Reads the rest of the file, and returns its size and digest. */
    Manifest.StoredObject finish() {
        Uncheck.run(() -> transferTo(OutputStream.nullOutputStream()));
        return new Manifest.StoredObject(size, Digests.hex(requireNonNull(digest)));
    }
}
