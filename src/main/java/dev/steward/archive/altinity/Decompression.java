package dev.steward.archive.altinity;

import dev.steward.archive.files.MalformedFile;
import dev.steward.failure.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;

/** Decompresses an archive. The libraries report bad input in many ways, and this class turns them all into {@link MalformedFile}. */
final class Decompression extends InputStream {
    private final Compression compression;
    private final InputStream plain;

    Decompression(Compression compression, InputStream stored) throws MalformedFile {
        this.compression = compression;
        // The tar reader asks for a few bytes at a time, which is slow with most of the libraries.
        plain = new BufferedInputStream(guarded(() -> compression.decompress(stored)), 1 << 16);
    }

    @Override
    public int read() throws MalformedFile {
        return guarded(plain::read);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws MalformedFile {
        return guarded(() -> plain.read(into, offset, length));
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }

    private <T> T guarded(IOSupplier<T> step) throws MalformedFile {
        try {
            return step.get();
        } catch (Failure ofTheStorage) {
            throw ofTheStorage;
        } catch (IOException | RuntimeException e) {
            throw new MalformedFile(
                    "cannot be decompressed: it is cut short, damaged, or not a ." + compression.extension() + " file");
        }
    }
}
