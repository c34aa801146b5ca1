package dev.steward.clickhouse;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void aStatementWhoseReplyIsLostIsNotRepeated() throws IOException {
        var table = new TableName(scratch.database(), "t");
        scratch.run("CREATE TABLE ? (n UInt8) ENGINE = Memory", table);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            Session session = scratch.connect(proxy.settings()).session(Job.unwatched());
            proxy.loseReplyTo("INSERT");

            assertThatThrownBy(() -> session.execute(Sql.of("INSERT INTO ? SELECT 1", table)))
                    .hasMessageContaining("was lost");
            assertThat(proxy.count("INSERT")).isOne();
        }
        assertThat(scratch.column("SELECT count() AS v FROM ?", table)).containsExactly("1");
    }

    @Test
    void anErrorThatTheDriverCallsRetryableIsNotRepeated() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            Session session = scratch.connect(proxy.settings()).session(Job.unwatched());

            assertThatThrownBy(() -> session.execute(
                            Sql.of("SELECT groupArray(number) FROM numbers(10000000) SETTINGS max_memory_usage = 1")))
                    .hasMessageContaining("ran out of memory");
            assertThat(proxy.count("groupArray(number)")).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 429, 502, 503, 504})
    void aStatementIsSentOnceWhateverAProxyAnswers(int status) throws IOException {
        var requests = new AtomicInteger();
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                exchange.getResponseHeaders().set("Location", "/again");
                exchange.sendResponseHeaders(status, -1);
            }
        });
        proxy.start();
        var settings =
                new ConnectionSettings("127.0.0.1", proxy.getAddress().getPort(), false, "u", Secret.NONE, "default");
        try (var transport = new Transport(Route.direct(settings, Timeouts.DEFAULT))) {
            var insert =
                    new Request(Sql.of("INSERT INTO t SELECT 1"), Map.of(), Duration.ofSeconds(20)).withoutResult();

            assertThatThrownBy(() -> transport.query(insert, row -> true, Job.unwatched()))
                    .isInstanceOfSatisfying(ServerFailure.class, failure -> {
                        assertThat(failure.problem() + failure.detail()).contains("HTTP " + status);
                        assertThat(failure.leavesOutcomeOpen()).isEqualTo(status >= 429);
                    });
            assertThat(requests).hasValue(1);
        } finally {
            proxy.stop(0);
        }
    }

    @Test
    void anErrorAfterManyRowsIsStillAnError() {
        assertThatThrownBy(() -> scratch.session()
                        .execute(Sql.of("SELECT number, throwIf(number = 1000000) FROM numbers(2000000)")))
                .hasMessageContaining("395");
    }

    @Test
    void timesAreInstantsWhateverTheZones() {
        Instant instant = Instant.parse("2026-03-29T01:30:00.123456Z");
        Sql query = Sql.of(
                "SELECT toTimeZone(?, 'Asia/Kolkata') AS precise, toDateTime(?, 'America/New_York') AS whole",
                instant,
                instant);

        assertThat(scratch.session().first(query, row -> List.of(row.instant("precise"), row.instant("whole"))))
                .contains(List.of(instant, instant.truncatedTo(ChronoUnit.SECONDS)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "it's", "back\\slash\\", "tab\tline\nnul\0", "{x:String} ? %_", "😀 é"})
    void boundValuesArriveUnchanged(String value) {
        assertThat(scratch.column("SELECT ? AS v", value)).containsExactly(value);
    }

    @Test
    void bytesThatAreNotUtf8Survive() {
        assertThat(scratch.session()
                        .first(
                                Sql.of("SELECT unhex('FF00C3') AS b"),
                                row -> HexFormat.of().formatHex(row.bytes("b"))))
                .contains("ff00c3");
    }

    @Test
    void cancelStopsTheQueryOnTheServer() {
        var job = Job.unwatched();
        String mark = UUID.randomUUID().toString();
        Session session = scratch.server().session(job);
        CompletableFuture<Void> query = CompletableFuture.runAsync(() -> session.execute(endless(mark)));
        eventually().until(() -> isRunning(mark));

        job.cancel();

        assertThatThrownBy(query::join).hasCauseInstanceOf(Cancelled.class);
        eventually().until(() -> !isRunning(mark));
    }

    @Test
    void aTimeoutStopsTheQueryOnTheServer() {
        var brief = new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(20), Duration.ofMillis(500));
        String mark = UUID.randomUUID().toString();
        try (Server server = Server.connect(TestServers.main(), Server.Access.READ_WRITE, brief, Job.unwatched())) {
            assertThatThrownBy(() -> server.session(Job.unwatched()).execute(endless(mark)))
                    .hasMessageContaining("did not answer in time");
        }
        eventually().until(() -> !isRunning(mark));
    }

    @Test
    void theServerItselfEnforcesAReadOnlyConnection() {
        String database = scratch.database();
        try (Server server = Server.connect(TestServers.main(), Server.Access.READ_ONLY, Job.unwatched())) {
            assertThatThrownBy(server::requireWritable).isInstanceOf(Refusal.class);
            assertThatThrownBy(() -> server.session(Job.unwatched())
                            .execute(Sql.of("CREATE TABLE ? (n UInt8) ENGINE = Memory", new TableName(database, "t"))))
                    .hasMessageContaining("read-only");
        }
        assertThat(scratch.tablesIn(database)).isEmpty();
    }

    static Sql endless(String mark) {
        return Sql.of("SELECT sum(sleepEachRow(0.05)), ? FROM numbers(20000) SETTINGS max_block_size = 1", mark);
    }

    private boolean isRunning(String mark) {
        return !scratch.column(
                        "SELECT query_id AS v FROM system.processes WHERE position(query, ?) > 0 AND query_id != queryID()",
                        mark)
                .isEmpty();
    }

    @Test
    void aLoginThatAnotherServerRefusesIsNotTakenForOnesOwn() {
        Sql relayed = Sql.of(
                "SELECT throwIf(1, 'Received from other:9000. Authentication failed', toInt32(516)) SETTINGS allow_custom_error_code_in_throwif = 1");

        assertThatThrownBy(() -> scratch.session().execute(relayed))
                .hasMessageContaining("Another server refused the login");
    }

    @Test
    void aSettingCanReturnToTheValueOfTheProfile() {
        Session session = scratch.session()
                .preferring(Map.of("join_use_nulls", "1"))
                .preferring(Map.of("join_use_nulls", "0", "max_query_size", "262144"));

        assertThat(
                        session.strings(
                                Sql.of(
                                        "SELECT value FROM system.settings WHERE name IN ('join_use_nulls', 'max_query_size') ORDER BY name")))
                .containsExactly("0", "262144");
    }

    @Test
    void aProfileThatBreaksOffADistinctGivesAnErrorAndNoShortResult() {
        Session session = scratch.connect(TestServers.embeddedAs("cut_short")).session(Job.unwatched());

        assertThatThrownBy(() -> session.number(
                        Sql.of("SELECT toInt64(count()) FROM (SELECT DISTINCT number FROM numbers(1000000))")))
                .hasMessageContaining("SET_SIZE_LIMIT_EXCEEDED");
    }
}
