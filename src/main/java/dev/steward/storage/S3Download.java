package dev.steward.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Reads a range of one object. If a reply breaks off or ends too early, it asks for the rest. */
final class S3Download extends InputStream {
    /** How often to ask again while no byte arrives. */
    private static final int ATTEMPTS = 3;

    private final Function<Consumer<GetObjectRequest.Builder>, ResponseInputStream<GetObjectResponse>> get;
    private final String eTag;

    /** The offset after the last byte that the caller wants. */
    private final long end;

    /** The offset after the last byte that the store announced; 0 if it announced no length. */
    private final long announcedEnd;

    private ResponseInputStream<GetObjectResponse> reply;
    private long position;

    /** Bytes of the reply that lie before the position. A store that ignores ranges sends the object from its beginning. */
    private long toSkip;

    /** The function sends a GET for the object, after its argument has added to the request. */
    S3Download(
            Function<Consumer<GetObjectRequest.Builder>, ResponseInputStream<GetObjectResponse>> get,
            long offset,
            long length) {
        this.get = get;
        position = offset;
        end = length > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + length;
        // No range for a whole object, because an empty object satisfies no range.
        reply = get.apply(request -> request.range(offset == 0 && end == Long.MAX_VALUE ? null : remainingRange()));
        toSkip = position - startOfReply();
        eTag = reply.response().eTag();
        announcedEnd = reply.response().contentLength() == null
                ? 0
                : startOfReply() + reply.response().contentLength();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (position >= end) {
            return -1;
        }
        for (int attempt = 1; ; attempt++) {
            try {
                toSkip -= IOUtils.skip(reply, toSkip);
                int count = reply.read(into, offset, (int) Math.min(length, end - position));
                if (count < 0 && position < announcedEnd) {
                    throw new EOFException(
                            "The store ended its reply after " + position + " of " + announcedEnd + " bytes.");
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
        // A reply that was read to its end leaves its connection for the next request. Any other is not read on.
        if (position < announcedEnd) {
            reply.abort();
        }
        reply.close();
    }

    private void askForTheRest(IOException broken) throws IOException {
        reply.abort();
        try {
            reply = get.apply(rest -> rest.range(remainingRange()).ifMatch(eTag));
        } catch (SdkException refused) {
            broken.addSuppressed(refused);
            throw broken;
        }
        toSkip = position - startOfReply();
    }

    private long startOfReply() {
        return reply.response().contentRange() == null ? 0 : position;
    }

    /** HTTP has no empty range, so it asks for at least one byte. */
    private String remainingRange() {
        return "bytes=" + position + "-" + (end == Long.MAX_VALUE ? "" : String.valueOf(Math.max(position, end - 1)));
    }
}
