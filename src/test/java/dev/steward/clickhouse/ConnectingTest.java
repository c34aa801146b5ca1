package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import dev.steward.clickhouse.ServerFailure.Kind;
import dev.steward.engine.Engine;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectingTest {
    @Test
    void anAdoptedConnectionEndsWithItsOwner() {
        Server other = TestServers.connect(TestServers.main());
        try (Server owner = TestServers.connect(TestServers.main())) {
            owner.adopt(other);
            other.ping(Job.unwatched());
        }

        assertThatThrownBy(() -> other.ping(Job.unwatched())).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aClosedPortIsUnreachable() throws IOException {
        int port;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        assertThat(failureOf(at(port, false), Kind.UNREACHABLE))
                .hasMessageContaining("Cannot reach 127.0.0.1:" + port)
                .hasMessageContaining("Check the host and port");
    }

    @Test
    void aPasswordThatWasNotGivenIsAskedFor() {
        assertThat(failureOf(TestServers.embeddedAs("reader").withPassword(Secret.NONE), Kind.LOGIN))
                .hasMessageContaining("without a password")
                .satisfies(failure -> assertThat(failure.remedy().actions()).containsExactly(Action.GIVE_PASSWORD));
    }

    @Test
    void aWrongPasswordIsNamedAndNotRepeated() {
        ServerFailure failure = failureOf(TestServers.main().withPassword(new Secret("hunter2")), Kind.LOGIN);

        assertThat(failure).hasMessageContaining("refused the login").hasMessageContaining("password");
        assertThat(failure.getMessage() + failure.detail()).doesNotContain("hunter2");
    }

    @Test
    void theNativePortIsRecognised(@TempDir Path folder) {
        try (Engine engine = TestServers.startOwn(folder);
                Server server = TestServers.connect(engine.settings())) {
            server.session(Job.unwatched()).execute(Sql.of("SYSTEM START LISTEN TCP"));
            int port = Integer.parseInt(Scratch.columnOn(server, "SELECT getServerPort('tcp_port') AS v")
                    .get(0));

            assertThat(failureOf(at(port, false), Kind.NOT_HTTP_INTERFACE))
                    .hasMessageContaining("Port " + port + " is ClickHouse's native port")
                    .hasMessageContaining("HTTP port");
        }
    }

    @Test
    void tlsToAPlainPortSaysSo() {
        assertThat(failureOf(at(TestServers.embedded().port(), true), Kind.TLS))
                .hasMessageContaining("whether this port uses TLS");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 404})
    void aWebServerIsNotTakenForClickHouse(int status) throws IOException {
        HttpServer web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        web.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write("<html>Welcome</html>".getBytes(UTF_8));
            }
        });
        web.start();
        try {
            assertThat(failureOf(at(web.getAddress().getPort(), false), Kind.NOT_HTTP_INTERFACE))
                    .hasMessageContaining("is not ClickHouse's HTTP interface");
        } finally {
            web.stop(0);
        }
    }

    @Test
    void aSilentPortTimesOut() throws IOException {
        var brief = new Timeouts(Duration.ofSeconds(5), Duration.ofMillis(200), Duration.ofMinutes(10));
        try (var silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> Server.connect(
                            at(silent.getLocalPort(), false), Server.Access.READ_WRITE, brief, Job.unwatched()))
                    .hasMessageContaining("did not answer in time");
        }
    }

    @Test
    void anUnknownDatabaseIsNamed() {
        ConnectionSettings good = TestServers.main();
        var settings = new ConnectionSettings(
                good.host(), good.port(), good.secure(), good.user(), good.password(), "steward_nowhere");

        assertThatThrownBy(() -> TestServers.connect(settings))
                .hasMessageContaining("The database steward_nowhere does not exist");
    }

    private static ConnectionSettings at(int port, boolean secure) {
        return new ConnectionSettings("127.0.0.1", port, secure, "someone", Secret.NONE, "default");
    }

    private static ServerFailure failureOf(ConnectionSettings settings, Kind kind) {
        ServerFailure failure = catchThrowableOfType(ServerFailure.class, () -> TestServers.connect(settings));
        assertThat(failure.kind()).as(failure.getMessage() + failure.detail()).isEqualTo(kind);
        return failure;
    }
}
