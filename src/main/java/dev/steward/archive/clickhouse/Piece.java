package dev.steward.archive.clickhouse;

import dev.steward.archive.files.MalformedFile;
import dev.steward.job.Job;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.function.Uncheck;

/** Bytes of a file that one backup of a chain stores. */
record Piece(Container container, String member, long size) {
    /** Copies exactly the bytes that the index declares. Advances the job by them. */
    void copy(InputStream content, OutputStream out, Job job) throws IOException {
        byte[] buffer = new byte[(int) Math.min(size + 1, 1 << 17)];
        long left = size;
        for (int count; (count = content.read(buffer)) >= 0; left -= count) {
            job.throwIfCancelled();
            if (count > left) {
                throw new MalformedFile(
                        "is longer than the " + Amounts.count(size, "byte") + " that the index declares");
            }
            // A failure of the destination must not be reported as damage.
            Uncheck.accept(out::write, buffer, 0, count);
            job.advance(count);
        }
        if (left > 0) {
            throw new MalformedFile("is cut short");
        }
    }
}
