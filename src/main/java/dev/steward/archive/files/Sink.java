package dev.steward.archive.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Copies a file out of a backup. A failure of the destination is thrown unchecked, so that it is not reported as damage. */
public final class Sink {
    private Sink() {}

    public static long copy(InputStream plain, OutputStream out) throws IOException {
        byte[] buffer = new byte[1 << 17];
        long size = 0;
        for (int count; (count = plain.read(buffer)) >= 0; size += count) {
            try {
                out.write(buffer, 0, count);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return size;
    }
}
