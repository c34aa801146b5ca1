package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.BackupInfo;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.engine.Engine;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.LosslessSettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Balancers, proxies and profiles stand between Steward and the rows. */
class NarrowPathsTest extends RowCase {
    private static final String COUNT = "SELECT count() FROM $db.t";
    private FaultyProxy proxy;

    @BeforeEach
    void createTable() {
        run(
                "CREATE TABLE $db.t (n UInt64) ENGINE = ReplacingMergeTree PARTITION BY n % 3 ORDER BY n",
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t SELECT number FROM numbers(600)",
                "INSERT INTO $db.t VALUES (1)");
    }

    @AfterEach
    void stopProxy() {
        Optional.ofNullable(proxy).ifPresent(FaultyProxy::close);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBalancerThatAlternatesGivesNoBackupOfTwoNodes(boolean dropsSettings) throws IOException {
        try (Engine other = TestServers.startOwn(folder.resolve("engine"))) {
            proxy = new FaultyProxy(TestServers.embedded());
            if (dropsSettings) {
                proxy.dropSettings();
            }
            Server balanced = scratch.connect(proxy.settings());
            proxy.before("FORMAT Native", () -> proxy.alternateWith(other.settings()));
            try (Server second = TestServers.connect(other.settings())) {
                Stream.of(
                                "CREATE DATABASE $db",
                                "CREATE TABLE $db.t ENGINE = ReplacingMergeTree PARTITION BY n % 3 ORDER BY n AS SELECT number AS n FROM numbers(3)")
                        .forEach(statement -> second.session(Job.unwatched())
                                .execute(Sql.foreign(statement.replace("$db", database))));
            }

            assertThatThrownBy(() -> backUpRows(balanced, repository(), Job.unwatched()))
                    .hasMessageContaining("do not all reach the same server");

            assertThat(repository().list(Job.unwatched())).noneMatch(BackupInfo::isComplete);
            other.discard();
        }
    }

    @Test
    void aProxyThatDropsSettingsIsNoticedReadThroughAndNotWrittenThrough() throws IOException {
        proxy = new FaultyProxy(TestServers.embeddedAs("final"));
        proxy.dropSettings();
        Server behind = scratch.connect(proxy.settings());

        assertThat(behind.caveats()).singleElement().asString().contains("drops the settings");
        assertThat(backUpRows(behind, repository(), Job.unwatched())
                        .requireComplete()
                        .rows())
                .isEqualTo(601);
        run("DROP TABLE $db.t SYNC");
        assertThatThrownBy(() -> apply(plan(behind, new RestoreRequest(backup, ids(database, "t"))), behind))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("drops the settings");
    }

    @Test
    void aProfileWithConstraintsIsKeptWithin() {
        Server constrained = scratch.connect(TestServers.embeddedAs("constrained"));
        backUpRows(constrained, repository(), Job.unwatched()).requireComplete();
        run("DROP TABLE $db.t SYNC");

        apply(plan(constrained, new RestoreRequest(backup, ids(database, "t"))), constrained);

        assertThat(value(COUNT + " FINAL")).isEqualTo("(600)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree PARTITION BY n % 3 ORDER BY n", "Log"})
    void aPieceThatBreaksOffIsSentAgainAndArrivesOnce(String engine) throws IOException {
        run(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t ENGINE = " + engine + " AS SELECT number AS n FROM numbers(600)");
        proxy = new FaultyProxy(TestServers.embedded());
        Server flaky = scratch.connect(proxy.settings());
        proxy.loseReplyOnceTo("FORMAT Native");
        backUpRows(flaky, repository(), Job.unwatched()).requireComplete();
        run("DROP TABLE $db.t SYNC");
        proxy.loseReplyOnceTo("FORMAT Native");

        apply(restoring("t"), flaky);

        assertThat(value(COUNT)).isEqualTo("(600)");
    }

    @Test
    void aSessionThatTheServerHasForgottenIsOpenedAgainForAnUpload() throws IOException {
        proxy = new FaultyProxy(TestServers.embedded());
        Session session = scratch.connect(proxy.settings()).pinnedSession(Job.unwatched());

        var table = new TableName(database, "t");
        var rows = new ByteArrayOutputStream();
        scratch.session().copyOut(List.of("n"), Sql.of("(SELECT toUInt64(7000) AS n)"), rows, count -> {});
        proxy.forgetSessions();
        long opened = proxy.count("displayName()");

        assertThat(LosslessSettings.writing(session).copyIn(table, List.of("n"), "steward-test", rows::writeTo))
                .isOne();

        assertThat(proxy.count("displayName()")).isEqualTo(opened + 1);
    }

    @Test
    void aLongQueryIsKeptAliveByAnyNumberOfHeadersAndStillReportsItsError() {
        Session chatty = scratch.session()
                .preferring(Map.of("http_headers_progress_interval_ms", "1", "interactive_delay", "1000"));
        String query =
                "SELECT toInt64(sum(sleepEachRow(0.005) + throwIf(number = ?))) AS n FROM numbers(300) SETTINGS max_block_size = 1";

        assertThat(scratch.session()
                        .list(Sql.of("SELECT toString(getSetting('send_progress_in_http_headers'))"), Row::firstString))
                .containsExactly("true");
        assertThat(chatty.list(Sql.of(query, 999), row -> row.number("n"))).containsExactly(0L);
        assertThatThrownBy(() -> chatty.list(Sql.of(query, 250), row -> true)).hasMessageContaining("395");
        assertThatThrownBy(() -> chatty.execute(Sql.of(query, 250))).hasMessageContaining("395");
    }

    @Test
    void theLatestRowStillWinsForAUserWhoMaySendNoSettings() {
        run(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (n UInt64, v UInt8) ENGINE = ReplacingMergeTree ORDER BY n",
                "SYSTEM STOP MERGES $db.t");
        IntStream.rangeClosed(1, 12)
                .forEach(v -> run(
                        "INSERT INTO $db.t SELECT number, " + v + " FROM numbers(" + (v == 1 ? 400_000 : 10) + ")"));

        assertThat(backUpRows(scratch.connect(TestServers.embeddedAs("readonly")), repository(), Job.unwatched())
                        .requireComplete()
                        .warnings())
                .isEmpty();
        run("DROP TABLE $db.t SYNC");
        apply(restoring("t"), server);

        assertThat(value("SELECT DISTINCT v FROM $db.t FINAL WHERE n < 10")).isEqualTo("(12)");
    }
}
