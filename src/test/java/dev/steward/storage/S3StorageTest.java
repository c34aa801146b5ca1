package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.profile.Secret;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;

class S3StorageTest extends StorageContract {
    @TempDir
    Path home;

    private String bucket;

    @Override
    protected Storage emptyStorage() {
        bucket = S3Server.newBucket();
        return at("s3://" + bucket + "/deep/root/", S3Server.settings());
    }

    @Test
    void aFailedUploadIsAborted() {
        assertThatThrownBy(() -> storage.write("b/x", out -> {
                    out.write(new byte[9 << 20]);
                    throw new IOException("broken");
                }))
                .hasMessageContaining("Cannot write");

        try (S3Client client = S3Server.client()) {
            assertThat(client.listMultipartUploads(list -> list.bucket(bucket)).uploads())
                    .isEmpty();
        }
    }

    @Test
    void aPartThatIsRefusedInTheBackgroundFailsTheWrite() {
        assertThatThrownBy(() -> storage.write("b/x", out -> {
                    out.write(new byte[9 << 20]);
                    try (S3Client client = S3Server.client()) {
                        client.listMultipartUploads(list -> list.bucket(bucket))
                                .uploads()
                                .forEach(upload -> client.abortMultipartUpload(abort ->
                                        abort.bucket(bucket).key(upload.key()).uploadId(upload.uploadId())));
                    }
                    out.write(new byte[9 << 20]);
                }))
                .hasMessageContaining("Cannot write");
        assertThat(storage.exists("b/x")).isFalse();
    }

    @Test
    void eachMistakeHasItsOwnMessage() {
        String here = "s3://" + bucket;
        assertThatThrownBy(() -> at("s3://no-such-bucket", S3Server.settings()).prefixes())
                .hasMessageContaining("no such bucket");
        assertThatThrownBy(() -> at(here, keys(S3Server.ACCESS_KEY, "hunter2")).prefixes())
                .hasMessageContaining("secret key is wrong")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> at(here, keys("stranger", "x")).prefixes())
                .hasMessageContaining("does not know this access key");
        assertThatThrownBy(() -> at(here, keys("", ""))).hasMessageContaining("There are no S3 keys");
    }

    @Test
    void takesKeysFromTheUsersProfile() throws IOException {
        Files.writeString(
                Files.createDirectory(home.resolve(".aws")).resolve("credentials"),
                "[dba]\r\naws_access_key_id = %s\r\naws_secret_access_key = %s\r\n"
                        .formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY.reveal()));
        storage.write("b/x", Content.of(""));

        assertThat(at("s3://" + bucket, new S3Settings(S3Server.endpoint(), "", null, "dba", "", Secret.NONE))
                        .prefixes())
                .containsExactly("deep");
    }

    @ParameterizedTest
    @CsvSource({
        "403, AccessDenied, 1, access is denied",
        "503, SlowDown, 3, Try again later",
        "507, XMinioStorageFull, 1, the store is full"
    })
    void onlyAPassingFaultIsTriedAgain(int status, String code, int attempts, String words) throws IOException {
        var requests = new AtomicInteger();
        com.sun.net.httpserver.HttpServer store =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        store.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                byte[] body = ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8);
                exchange.sendResponseHeaders(status, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        store.start();
        try {
            Storage refusing = at(
                    "s3://bucket",
                    new S3Settings(
                            "http://127.0.0.1:" + store.getAddress().getPort(), "", null, "", "k", new Secret("s")));
            assertThatThrownBy(() -> refusing.open("b/x")).hasMessageContaining(words);
            assertThat(requests).hasValue(attempts);
        } finally {
            store.stop(0);
        }
    }

    private static S3Settings keys(String id, String secret) {
        return new S3Settings(S3Server.endpoint(), "", null, "", id, new Secret(secret));
    }

    private Storage at(String location, S3Settings settings) {
        return new S3Storage(location, settings, Map.of("HOME", home.toString()));
    }
}
