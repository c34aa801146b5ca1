package dev.steward.archive.files;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.FileFailure;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;

/** Copies a file out of a backup. A failure of the destination is thrown unchecked, so that it is not reported as damage. */
public final class Sink {
    private Sink() {}

    public static long copy(InputStream plain, OutputStream out) throws IOException {
        byte[] buffer = new byte[1 << 17];
        long size = 0;
        for (int count; (count = plain.read(buffer)) >= 0; size += count) {
            Uncheck.accept(out::write, buffer, 0, count);
        }
        return size;
    }

    /** Into a new file. */
    public static long copy(InputStream plain, Path file) throws IOException {
        try (OutputStream out = LocalFiles.create(file)) {
            return copy(plain, out);
        } catch (UncheckedIOException e) {
            throw new FileFailure("write", file, requireNonNull(e.getCause()));
        }
    }
}
