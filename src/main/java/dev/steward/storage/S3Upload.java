package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Failure;
import dev.steward.job.Parallel;
import dev.steward.text.Amounts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Sends one object: whole if it is small, otherwise in parts, each of which is sent while the next is filled. */
final class S3Upload extends OutputStream {
    /** With S3's 10,000 parts, enough for an object of 80 GB. */
    private static final int PART = 8 << 20;

    private static final int MOST_PARTS = 10_000;

    private final S3Client client;
    private final String bucket;
    private final String key;
    private final List<CompletedPart> parts = new ArrayList<>();
    private byte[] buffer = new byte[1 << 13];
    private int filled;

    /** The other buffer, which is in use until the part in it has been sent. */
    private byte[] spare = new byte[0];

    private CompletableFuture<Void> sending = CompletableFuture.completedFuture(null);
    private @Nullable String uploadId;

    S3Upload(S3Client client, String bucket, String key) {
        this.client = client;
        this.bucket = bucket;
        this.key = key;
    }

    void send(Content content) {
        boolean complete = false;
        try {
            content.writeTo(this);
            finish();
            complete = true;
        } catch (IOException e) {
            throw new Failure(
                    "Cannot write s3://" + bucket + "/" + key + ".", "Try again.", String.valueOf(e.getMessage()));
        } finally {
            if (!complete) {
                abort();
            }
        }
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (filled == PART) {
                sendPart();
            }
            if (filled == buffer.length) {
                buffer = Arrays.copyOf(buffer, filled == 0 ? PART : 2 * filled);
            }
            int taken = Math.min(length - done, buffer.length - filled);
            System.arraycopy(bytes, offset + done, buffer, filled, taken);
            filled += taken;
            done += taken;
        }
    }

    private void finish() {
        if (uploadId == null) {
            client.putObject(put -> put.bucket(bucket).key(key), body());
        } else {
            sendPart();
            awaitPart();
            client.completeMultipartUpload(complete ->
                    complete.bucket(bucket).key(key).uploadId(uploadId).multipartUpload(upload -> upload.parts(parts)));
        }
    }

    private void sendPart() {
        awaitPart();
        if (uploadId == null) {
            uploadId = client.createMultipartUpload(
                            create -> create.bucket(bucket).key(key))
                    .uploadId();
        }
        int number = parts.size() + 1;
        if (number > MOST_PARTS) {
            throw new Failure(
                    "s3://" + bucket + "/" + key + " would be larger than " + Amounts.bytes((long) PART * MOST_PARTS)
                            + ".",
                    "For a partition of that size, use a server-side backup or back up to a folder.");
        }
        RequestBody body = body();
        sending = Parallel.inBackground(() -> {
            UploadPartResponse reply = client.uploadPart(
                    part -> part.bucket(bucket).key(key).uploadId(uploadId).partNumber(number), body);
            parts.add(CompletedPart.builder()
                    .partNumber(number)
                    .eTag(reply.eTag())
                    .build());
        });
        byte[] sent = buffer;
        buffer = spare;
        spare = sent;
        filled = 0;
    }

    /** Passes the SDK's exception on as it is, because the storage words it. */
    private void awaitPart() {
        try {
            sending.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof SdkException error
                    ? error
                    : Failure.from(requireNonNullElse(failed.getCause(), failed));
        }
    }

    private RequestBody body() {
        byte[] bytes = buffer;
        int length = filled;
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    /** The parts of an unfinished upload are not listed, but the store charges for them. */
    private void abort() {
        // A part that arrives after the abort could stay in the store.
        sending.exceptionally(alsoFailed -> null).join();
        try {
            if (uploadId != null) {
                client.abortMultipartUpload(
                        abort -> abort.bucket(bucket).key(key).uploadId(uploadId));
            }
        } catch (SdkException alsoFailed) {
            // The failure that led here is the one to report.
        }
    }
}
