package dev.steward.ssh;

import dev.steward.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.impl.AbstractSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;

/** Reads a range of one file, with several requests under way. Its failures are unchecked, so that no reader of a format takes them for damage. */
final class SftpDownload extends InputStream {
    /** Every server accepts requests of this size. */
    private static final int REQUEST_BYTES = 32 << 10;

    private final InputStream raw;
    private final String location;
    private final Runnable onClose;
    private long remaining;
    private boolean closed;

    /** The range must lie inside the file. The stream takes over the handle. */
    SftpDownload(
            SftpClient client,
            SftpClient.CloseableHandle file,
            long offset,
            long length,
            String location,
            Runnable onClose) {
        int request = (int) Math.max(SftpClient.MIN_READ_BUFFER_SIZE, Math.min(length, REQUEST_BYTES));
        raw = new SftpInputStreamAsync((AbstractSftpClient) client, request, offset, offset + length, location, file);
        remaining = length;
        this.location = location;
        this.onClose = onClose;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (remaining == 0) {
            return -1;
        }
        int count;
        try {
            count = raw.read(into, offset, (int) Math.min(length, remaining));
        } catch (IOException | IllegalStateException e) {
            throw SftpErrors.translate(e, "read", location);
        }
        if (count < 0) {
            throw new Failure(
                    location + " became shorter while Steward was reading it.",
                    "Check that nothing is writing or deleting this backup, and try again.");
        }
        remaining -= count;
        return count;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try {
                IOUtils.closeQuietly(raw);
            } finally {
                onClose.run();
            }
        }
    }
}
