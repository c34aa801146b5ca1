package dev.steward.ingest.access;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineUser;
import dev.steward.ingest.access.AccountPurpose.Purpose;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** An engine whose configuration declares users and roles, some of them with exactly the grants of Steward's scripts. */
abstract class DeclaredUsersCase {

    static final Job JOB = Job.unwatched();
    private static final EngineUser.Role BASE = new EngineUser.Role("base", List.of("GRANT SELECT, SHOW ON sh*.*"));

    @TempDir
    static Path folder;

    private static Engine engine;
    static Server admin;

    private final List<Server> connections = new ArrayList<>();

    @BeforeAll
    static void start() {
        engine = Engine.start(
                TestServers.library(),
                folder.resolve("engine"),
                List.of(
                        scripted(Purpose.INGEST, Map.of("flatten_nested", "0")),
                        scripted(Purpose.MELTANO, Map.of()),
                        scripted(Purpose.STEWARD, Map.of()),
                        new EngineUser(
                                "partial",
                                TestServers.PASSWORD,
                                List.of(
                                        "GRANT writer",
                                        "GRANT CREATE TABLE ON shop.*",
                                        "GRANT INSERT ON shop.orders",
                                        "GRANT TABLE ENGINE ON MergeTree"),
                                Map.of("readonly", "2"),
                                List.of(
                                        BASE,
                                        new EngineUser.Role(
                                                "writer",
                                                List.of(
                                                        "GRANT base",
                                                        "GRANT ALTER ON *.*",
                                                        "REVOKE ALTER DELETE ON shop.orders")))),
                        new EngineUser(
                                "regranted",
                                TestServers.PASSWORD,
                                List.of("GRANT ALL ON *.*", "REVOKE INSERT ON s*.*", "GRANT INSERT ON shop.*"),
                                Map.of()),
                        new EngineUser(
                                "auditor",
                                TestServers.PASSWORD,
                                Stream.concat(
                                                Stream.of(
                                                        "GRANT SHOW USERS, SHOW ROLES, SHOW SETTINGS PROFILES ON *.*"),
                                                Stream.of(
                                                                "users",
                                                                "grants",
                                                                "role_grants",
                                                                "settings_profiles",
                                                                "settings_profile_elements")
                                                        .map(table -> "GRANT SELECT ON system." + table))
                                        .toList(),
                                Map.of()),
                        new EngineUser(
                                "analyst",
                                TestServers.PASSWORD,
                                List.of("GRANT SELECT ON seen.t", "GRANT SHOW TABLES ON seen.*"),
                                Map.of("final", "1")),
                        new EngineUser(
                                "fixed",
                                TestServers.PASSWORD,
                                List.of("GRANT SELECT ON seen.*"),
                                Map.of("readonly", "1")),
                        new EngineUser(
                                "fixed_final",
                                TestServers.PASSWORD,
                                List.of("GRANT SELECT ON seen.*"),
                                Map.of("readonly", "1", "final", "1"))),
                JOB);
        admin = TestServers.connect(engine.settings());
        run(
                admin,
                "CREATE DATABASE seen",
                "CREATE TABLE seen.denied (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id",
                "CREATE TABLE seen.t (id UInt16, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id",
                "INSERT INTO seen.t SETTINGS optimize_on_insert = 0 SELECT number % 700, 1 FROM numbers(1000)");
    }

    @AfterEach
    void disconnect() {
        connections.forEach(Server::close);
    }

    @AfterAll
    static void stop() {
        admin.close();
        engine.discard();
    }

    List<ScanResult> checkAs(String user) {
        Server server = as(user);
        return ScanResult.ofAll(
                CdcTables.all(server.session(JOB)),
                server,
                new ScanLimits(ScanLimits.DEFAULT.memory(), 1000, 400),
                JOB);
    }

    Server as(String user) {
        Server server = TestServers.connect(new ConnectionSettings(
                "127.0.0.1", engine.settings().port(), false, user, TestServers.PASSWORD, "default"));
        connections.add(server);
        return server;
    }

    static void run(Server server, String... statements) {
        Stream.of(statements).map(Sql::of).forEach(server.session(JOB)::execute);
    }

    static AccountPurpose accountPurpose(Purpose purpose) {
        return new AccountPurpose(
                purpose,
                List.of("shop"),
                purpose == Purpose.INGEST,
                true,
                StateTables.DEFAULT.states(),
                StateTables.DEFAULT.locks());
    }

    static NewAccount account(Purpose purpose) {
        return new NewAccount(
                accountPurpose(purpose),
                Grantee.role(purpose.usualRole()),
                Grantee.user(purpose.usualUser()),
                TestServers.PASSWORD,
                List.of());
    }

    private static EngineUser scripted(Purpose purpose, Map<String, String> settings) {
        List<String> grants = account(purpose)
                .script()
                .lines()
                .filter(line -> line.contains(" ON "))
                .map(line -> line.substring(0, line.lastIndexOf(" TO ")))
                .toList();
        return new EngineUser(
                purpose.usualUser(),
                TestServers.PASSWORD,
                List.of("GRANT " + purpose.usualRole()),
                settings,
                List.of(new EngineUser.Role(purpose.usualRole(), grants)));
    }
}
