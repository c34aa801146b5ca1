package dev.steward.testing;

import dev.steward.engine.EngineDisk;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.S3Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server on loopback, started once: S3Proxy, or the MinIO that {@code STEWARD_TEST_MINIO} names. */
public final class S3Server {
    public static final String ACCESS_KEY = "steward-test";
    public static final Secret SECRET_KEY = new Secret("not-a-real-secret");

    private static String endpoint;

    private S3Server() {}

    public static synchronized String endpoint() {
        if (endpoint == null) {
            try {
                endpoint = start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return endpoint;
    }

    public static S3Settings settings() {
        return new S3Settings(endpoint(), "", null, "", ACCESS_KEY, SECRET_KEY);
    }

    public static S3Client client() {
        return S3Client.builder()
                .endpointOverride(URI.create(endpoint()))
                .region(software.amazon.awssdk.regions.Region.US_EAST_1)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY.reveal())))
                .build();
    }

    public static String newBucket() {
        String name = "test-" + UUID.randomUUID();
        try (S3Client client = client()) {
            client.createBucket(create -> create.bucket(name));
        }
        return name;
    }

    private static String start() throws IOException {
        Path folder = TestServers.ownFolder("test-s3");
        LocalFiles.deleteTree(folder);
        Files.createDirectories(folder);
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String minio = System.getenv().getOrDefault("STEWARD_TEST_MINIO", "");
        Process server = (minio.isEmpty() ? s3Proxy(folder, port) : minio(minio, folder, port))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        String url = "http://127.0.0.1:" + port;
        // Without Awaitility, which the benchmarks do not have.
        for (int tries = 0; !isReady(url); tries++) {
            if (tries == 600 || !server.isAlive()) {
                throw new IOException("The S3 server did not start; see " + folder.resolve("server.log"));
            }
            Job.unwatched().sleep(Duration.ofMillis(100));
        }
        return url;
    }

    private static boolean isReady(String url) {
        try {
            return ((HttpURLConnection) URI.create(url).toURL().openConnection()).getResponseCode() == 403;
        } catch (IOException notListening) {
            return false;
        }
    }

    private static ProcessBuilder s3Proxy(Path folder, int port) throws IOException {
        Path settings =
                Files.writeString(folder.resolve("s3proxy.conf"), """
s3proxy.endpoint=http://127.0.0.1:%d
s3proxy.authorization=aws-v2-or-v4
s3proxy.identity=%s
s3proxy.credential=%s
jclouds.provider=transient
jclouds.identity=local
jclouds.credential=local
""".formatted(port, ACCESS_KEY, SECRET_KEY.reveal()));
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-jar",
                "target/tools/s3proxy-jar-with-dependencies.jar",
                "--properties",
                settings.toString());
    }

    private static ProcessBuilder minio(String program, Path folder, int port) {
        var builder = new ProcessBuilder(
                program,
                "server",
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                folder.resolve("certs").toString(),
                folder.resolve("data").toString());
        builder.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY.reveal(),
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        return builder;
    }

    /** A disk for the embedded engine, which cannot back up to {@code S3(…)}. The path begins with a bucket. */
    public static EngineDisk disk(String name, String path) {
        return new EngineDisk(
                name,
                Map.of(
                        "type",
                        "s3_plain",
                        "endpoint",
                        endpoint() + "/" + path + "/",
                        "region",
                        "us-east-1",
                        "access_key_id",
                        ACCESS_KEY,
                        "secret_access_key",
                        SECRET_KEY.reveal(),
                        "use_environment_credentials",
                        "false"));
    }
}
