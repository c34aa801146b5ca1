package dev.steward.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineUser;
import dev.steward.failure.Refusal;
import dev.steward.ingest.remedy.CurrentRows;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A view of current rows opens no way round a row policy, and is not filled through one. */
class CurrentRowsPolicyTest {
    private static final Job JOB = Job.unwatched();

    @TempDir
    static Path folder;

    private static Engine engine;
    private static Server admin;

    @BeforeAll
    static void start() {
        engine = Engine.start(
                TestServers.library(),
                folder.resolve("engine"),
                List.of(
                        user(
                                "analyst",
                                "SELECT ON cdc.*",
                                "bare",
                                "half",
                                "half_current_rows",
                                "whole",
                                "whole_current_rows",
                                "whole_current_feed",
                                "upsert"),
                        user("filtered", "ALL ON *.*", "own", "late", "late_current_rows", "late_current_feed"),
                        user("blind", "ALL ON cdc.*")),
                JOB);
        admin = TestServers.connect(engine.settings());
        run("CREATE DATABASE cdc");
    }

    @AfterAll
    static void stop() {
        admin.close();
        engine.discard();
    }

    @Test
    void theCopyAndItsFeedNeedThePoliciesOfTheTable() {
        create("bare", "MergeTree", 2);
        create("half", "MergeTree", 2);

        assertThatThrownBy(() -> plan("bare", admin))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("row policies that cdc.bare_current_rows lacks");
        assertThatThrownBy(() -> plan("half", admin))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("row policies that cdc.half_current_feed lacks");
    }

    @Test
    void aRestrictedUserSeesOnlyItsOwnRowsInAllThatIsCreated() {
        create("whole", "MergeTree", 2);
        create("upsert", "ReplacingMergeTree", 2);
        apply(plan("whole", admin), admin);
        apply(plan("upsert", admin), admin);

        assertThat(Scratch.columnOn(admin, "SELECT tenant AS v FROM cdc.whole_current"))
                .hasSize(2);
        try (Server analyst = as("analyst")) {
            for (String name : List.of("whole_current", "whole_current_rows", "whole_current_feed", "upsert_current")) {
                assertThat(Scratch.columnOn(analyst, "SELECT tenant AS v FROM ?", table(name)))
                        .as(name)
                        .containsExactly("0");
            }
        }
    }

    @Test
    void aUserWhoSeesOnlySomeRowsCannotCopyThem() {
        create("own", "MergeTree", 2);
        create("late", "MergeTree", 1);
        try (Server filtered = as("filtered")) {
            assertThatThrownBy(() -> plan("own", filtered))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("hides rows of cdc.own");

            Plan plan = plan("late", filtered);
            run("INSERT INTO cdc.late VALUES (1, 1)");
            assertThatThrownBy(() -> apply(plan, filtered))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("hides rows of cdc.late");
        }
    }

    @Test
    void policiesThatCannotBeReadAreNotTakenForNone() throws IOException {
        create("unknown", "MergeTree", 2);
        // The embedded engine lets everybody read its system tables.
        run("CREATE TABLE default.policies ENGINE = Memory AS SELECT * FROM system.row_policies");
        try (var proxy = new FaultyProxy(loginOf("blind"));
                Server blind = TestServers.connect(proxy.settings())) {
            proxy.rewrite("FROM system.row_policies", "FROM default.policies");
            assertThatThrownBy(() -> plan("unknown", blind))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("system.row_policies");
        }
    }

    private static EngineUser user(String name, String grant, String... filtered) {
        Map<TableName, String> policies =
                Stream.of(filtered).collect(Collectors.toMap(CurrentRowsPolicyTest::table, any -> "tenant = 0"));
        return new EngineUser(name, TestServers.PASSWORD, List.of("GRANT " + grant), Map.of(), List.of(), policies);
    }

    private static Server as(String user) {
        return TestServers.connect(loginOf(user));
    }

    private static ConnectionSettings loginOf(String user) {
        return new ConnectionSettings(
                "127.0.0.1", engine.settings().port(), false, user, TestServers.PASSWORD, "default");
    }

    private static void create(String name, String tableEngine, int tenants) {
        run(
                "CREATE TABLE ? (tenant UInt8, _peerdb_version UInt8) ENGINE = " + tableEngine + " ORDER BY tenant",
                table(name));
        run("INSERT INTO ? SELECT number, 1 FROM numbers(?)", table(name), tenants);
    }

    private static Plan plan(String name, Server server) {
        var request = new CurrentRows.Request(table(name + "_current"), List.of(), OnCluster.NONE);
        return CurrentRows.plan(table(name), request, server, JOB);
    }

    private static void apply(Plan plan, Server server) {
        Wiring.workbench(TestServers.environment(folder.resolve("home")), Clock.systemUTC())
                .plans()
                .apply(plan, server, JOB);
    }

    private static void run(String template, Object... values) {
        admin.session(JOB).execute(Sql.of(template, values));
    }

    private static TableName table(String name) {
        return new TableName("cdc", name);
    }
}
