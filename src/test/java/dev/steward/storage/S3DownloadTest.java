package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steward.profile.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store here ends each reply after so many bytes, whatever length it has announced. */
class S3DownloadTest {
    private static final byte[] OBJECT = "0123456789".repeat(1000).getBytes(UTF_8);

    @Test
    void aReplyThatEndsEarlyIsContinued() throws IOException {
        assertThat(readWith(3000)).isEqualTo(OBJECT);
    }

    @Test
    void aStoreThatNeverSendsTheRestIsNotTakenForAShortObject() {
        assertThatThrownBy(() -> readWith(0)).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRangeIsExactWhetherOrNotTheStoreKnowsRanges(boolean knowsRanges) throws IOException {
        assertThat(read(knowsRanges ? 3000 : OBJECT.length, knowsRanges, 1234, 7000))
                .isEqualTo(Arrays.copyOfRange(OBJECT, 1234, 8234));
    }

    private static byte[] readWith(int bytesInAReply) throws IOException {
        return read(bytesInAReply, true, 0, Long.MAX_VALUE);
    }

    private static byte[] read(int bytesInAReply, boolean knowsRanges, long offset, long length) throws IOException {
        HttpServer store = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        store.createContext("/", exchange -> {
            String range = knowsRanges ? exchange.getRequestHeaders().getFirst("Range") : null;
            int from = range == null ? 0 : Integer.parseInt(range.replaceAll("bytes=|-.*", ""));
            if (range != null) {
                exchange.getResponseHeaders()
                        .add("Content-Range", "bytes " + from + "-" + (OBJECT.length - 1) + "/" + OBJECT.length);
            }
            exchange.sendResponseHeaders(range == null ? 200 : 206, OBJECT.length - from);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write(OBJECT, from, Math.min(bytesInAReply, OBJECT.length - from));
                body.flush();
            }
        });
        store.start();
        var storage = new S3Storage(
                "s3://bucket",
                new S3Settings(
                        "http://127.0.0.1:" + store.getAddress().getPort(), "", null, "", "key", new Secret("secret")),
                Map.of());
        try (InputStream in = storage.open("object", offset, length).orElseThrow()) {
            return in.readAllBytes();
        } finally {
            store.stop(0);
        }
    }
}
