package dev.steward.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Function;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Reads one object. Where a reply breaks off or ends before its length, it asks for the rest. */
final class S3Download extends InputStream {
    /** In a row, without a byte between them. */
    private static final int ATTEMPTS = 3;

    private final Function<Consumer<GetObjectRequest.Builder>, ResponseInputStream<GetObjectResponse>> getting;
    private final GetObjectResponse first;
    private ResponseInputStream<GetObjectResponse> reply;
    private long position;

    /** The function sends a GET for the object, with whatever it is given to add. */
    S3Download(Function<Consumer<GetObjectRequest.Builder>, ResponseInputStream<GetObjectResponse>> getting) {
        this.getting = getting;
        reply = getting.apply(whole -> {});
        first = reply.response();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                int count = reply.read(into, offset, length);
                if (count < 0 && first.contentLength() != null && position < first.contentLength()) {
                    throw new EOFException(
                            "The store ended its reply after " + position + " of " + first.contentLength() + " bytes.");
                }
                position += Math.max(0, count);
                return count;
            } catch (IOException broken) {
                if (attempt > ATTEMPTS) {
                    throw broken;
                }
                askForTheRest(broken);
            }
        }
    }

    @Override
    public void close() throws IOException {
        reply.close();
    }

    private void askForTheRest(IOException broken) throws IOException {
        reply.abort();
        try {
            reply = getting.apply(rest -> rest.range("bytes=" + position + "-").ifMatch(first.eTag()));
        } catch (SdkException refused) {
            broken.addSuppressed(refused);
            throw broken;
        }
        if (reply.response().contentRange() == null) {
            // This store knows no ranges, and has begun again.
            reply.skipNBytes(position);
        }
    }
}
