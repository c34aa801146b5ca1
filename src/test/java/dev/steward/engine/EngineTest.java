package dev.steward.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "'', Accept, */*",
        "user=default, Accept, */*",
        "'', X-ClickHouse-User, default",
        "'', Authorization, Basic ZGVmYXVsdDo=",
        "user=default, Authorization, Basic c3Rld2FyZDo=",
        "user=nobody, Accept, */*"
    })
    void letsNobodyInWithoutThePassword(String parameters, String header, String value) throws Exception {
        var request = HttpRequest.newBuilder(
                        URI.create(TestServers.embedded().url() + "/?query=SELECT+1&" + parameters))
                .header(header, value)
                .build();

        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("Code: 516");
    }

    @Test
    void aScratchEngineTakesMorePartsThanAServerWould() {
        try (Engine engine = Engine.startScratch(TestServers.library(), folder, "", Job.unwatched());
                Server server = TestServers.connect(engine.settings())) {
            var session = server.session(Job.unwatched()).patiently();
            session.execute(Sql.of("CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n"));
            session.execute(Sql.of("SYSTEM STOP MERGES t"));

            session.execute(
                    Sql.of(
                            "INSERT INTO t SELECT number FROM numbers(3001) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1"));
            session.execute(Sql.of("INSERT INTO t SELECT 3001"));

            assertThat(session.number(Sql.of("SELECT toInt64(uniqExact(_part)) FROM t")))
                    .isEqualTo(3002);
        }
    }

    @Test
    void listensOnOneLoopbackAddressOnly() {
        // The whole 127.0.0.0/8 range reaches a socket that listens everywhere.
        assertThatThrownBy(() -> {
                    try (var socket = new Socket()) {
                        socket.connect(
                                new InetSocketAddress(
                                        InetAddress.getByAddress(new byte[] {127, 0, 0, 2}),
                                        TestServers.embedded().port()),
                                2000);
                    }
                })
                .isInstanceOf(IOException.class);
    }

    @Test
    void keepsItsDataAndIdentityButNotItsPassword() {
        ConnectionSettings first;
        String identity;
        try (Engine engine = TestServers.startOwn(folder.resolve("it's <odd> é"));
                Server server = TestServers.connect(engine.settings())) {
            server.session(Job.unwatched())
                    .execute(Sql.of("CREATE TABLE default.t ENGINE = MergeTree ORDER BY v AS SELECT 7 AS v"));
            first = engine.settings();
            identity = server.info().id();
            assertThat(ProcessHandle.current()
                            .children()
                            .map(child -> child.info().commandLine().orElse("")))
                    .anyMatch(line -> line.contains(EngineMain.class.getName()))
                    .noneMatch(line -> line.contains(first.password().reveal()));
        }
        try (Engine engine = TestServers.startOwn(folder.resolve("it's <odd> é"));
                Server server = TestServers.connect(engine.settings())) {
            assertThat(Scratch.columnOn(server, "SELECT v FROM default.t")).containsExactly("7");
            assertThat(server.info().id()).isEqualTo(identity);
            assertThat(engine.settings().password()).isNotEqualTo(first.password());
        }
    }

    @Test
    void aFileThatIsNoLibraryGivesAMessage() throws IOException {
        Path library = Files.writeString(folder.resolve("libchdb.so"), "text");

        assertThatThrownBy(() -> Engine.start(library, folder.resolve("engine"), List.of(), Job.unwatched()))
                .hasMessageContaining("did not start")
                .hasMessageContaining("STEWARD_ENGINE");
    }
}
