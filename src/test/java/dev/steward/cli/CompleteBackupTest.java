package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineUser;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backup that exits with 0 holds what it claims, and no other pushes it out. Each user here is the same one on another night. */
class CompleteBackupTest extends CliCase {
    private static final List<String> ALL = List.of("GRANT ALL ON *.*");
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static Engine engine;
    private static Server server;

    @BeforeAll
    static void start(@TempDir Path data) {
        engine = Engine.start(
                TestServers.library(),
                data,
                List.of(
                        user("dba", ALL, Map.of()),
                        user("blind", List.of("GRANT SELECT, SHOW ON crm.*"), Map.of()),
                        user("revoked", List.of("GRANT ALL ON *.*", "REVOKE ALL ON shop.orders"), Map.of()),
                        user("looking", List.of("GRANT SHOW ON *.*", "GRANT SELECT ON crm.*"), Map.of()),
                        user("tenant", ALL, Map.of(ORDERS, "n < 100")),
                        user("limited_tenant", List.of("GRANT SELECT, SHOW ON shop.*"), Map.of(ORDERS, "n < 100")),
                        user("nothing", ALL, Map.of(ORDERS, "0")),
                        user("passing", ALL, Map.of(ORDERS, "n < 5000"))),
                Job.unwatched());
        server = TestServers.connect(engine.settings());
    }

    @AfterAll
    static void stop() {
        server.close();
        engine.discard();
    }

    @BeforeEach
    void createTables() {
        environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());
        run(
                "DROP DATABASE IF EXISTS shop SYNC",
                "DROP DATABASE IF EXISTS crm SYNC",
                "CREATE DATABASE shop",
                "CREATE DATABASE crm",
                "CREATE TABLE shop.orders ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(1000)",
                "CREATE TABLE crm.people ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(10)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"blind", "revoked"})
    void aBackupThatSeesLessPushesOutNoneThatSawMore(String user) {
        backUp("dba", "a").exits(0);

        assertThat(backUp(user, "b").exits(0).err())
                .contains("may not see every database", "can no longer see or save", "shop.orders");
        backUp(user, "c").exits(0);

        assertThat(leftByPruning()).containsExactly("c", "a");
        backUp("dba", "d").exits(0);
        assertThat(leftByPruning()).containsExactly("d");
    }

    @Test
    void aDropDoesNotStopPruningAndNorDoesANewTableThatCannotBeSaved() {
        backUp("dba", "a").exits(0);
        run(
                "DROP DATABASE shop SYNC",
                "CREATE TABLE crm.seen (n UInt8) ENGINE = Set",
                "INSERT INTO crm.seen VALUES (1)");

        backUp("dba", "b", "--allow-incomplete").exits(0);

        assertThat(leftByPruning()).containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tenant", "limited_tenant", "nothing", "looking"})
    void rowsThatTheUserCannotReadFailTheBackupUntilThatIsAccepted(String user) {
        run("DELETE FROM shop.orders WHERE n = 7");
        backUp("dba", "a").exits(0);

        assertThat(backUp(user, "b").exits(1).err()).contains("shop.orders", "--allow-incomplete");
        assertThat(leftByPruning()).containsExactly("b", "a");
        backUp(user, "b", "--allow-incomplete").exits(0);
        backUp(user, "c", "--allow-incomplete").exits(0);

        assertThat(steward("backup", "verify", repository(), "c").exits(0).out())
                .contains("shop.orders");
        assertThat(leftByPruning()).containsExactly("c", "a");
        backUp(user, "d", "--exclude", "shop.orders").exits(0);
        assertThat(steward("backup", "show", repository(), "d", "--json")
                        .json()
                        .path("objects")
                        .findValuesAsText("name"))
                .doesNotContain("orders");
    }

    @Test
    void anOrdinaryNightPasses() {
        run("CREATE TABLE shop.unused (n UInt8) ENGINE = Set", "DELETE FROM shop.orders WHERE n = 7");
        backUp("dba", "a").exits(0);
        run("INSERT INTO shop.orders VALUES (1)");
        as("dba", "restore", repository(), "a", "--table", "shop.orders", "--replace", "--yes")
                .exits(0);

        try (var writer = new Writer(server, "INSERT INTO shop.orders VALUES (?)", n -> n % 1000)) {
            writer.await(3);
            assertThat(backUp("passing", "b", "--json").exits(0).json().path("warnings"))
                    .isEmpty();
        }
        assertThat(leftByPruning()).containsExactly("b");
    }

    @Test
    void aDetachedTableAndASetFailItAndABufferIsNamed() {
        run(
                "CREATE TABLE shop.seen (n UInt8) ENGINE = Set",
                "INSERT INTO shop.seen VALUES (1)",
                "DETACH TABLE crm.people",
                "CREATE TABLE shop.waiting AS shop.orders ENGINE = Buffer(shop, orders, 1, 900, 900, 1000, 1000, 1000000, 1000000)",
                "INSERT INTO shop.waiting VALUES (1)");

        assertThat(backUp("dba", "a").exits(1).err())
                .contains("The rows of shop.seen", "The rows of crm.people", "detached", "wait in shop.waiting");
        backUp("dba", "b", "--exclude", "shop.seen", "--exclude", "crm.people").exits(0);
        as("dba", "backup", "create", repository(), "--name", "definitions").exits(0);

        assertThat(steward("backup", "sql", repository(), "definitions").out()).contains("`crm`.`people`");
        as("dba", "restore", repository(), "definitions", "--yes").exits(0);
        assertThat(as("dba", "backup", "diff", repository(), "definitions", "--json")
                        .json())
                .isEmpty();
        run("ATTACH TABLE crm.people");
    }

    @Test
    void aComparisonAndTheListKnowWhatWasChosen() {
        run("CREATE TABLE shop.other AS shop.orders");
        backUp("dba", "a", "--table", "shop.orders").exits(0);
        backUp("dba", "b", "--database", "crm").exits(0);
        run("CREATE TABLE crm.newer AS shop.orders");

        assertThat(as("dba", "backup", "diff", repository(), "a", "--json").json())
                .isEmpty();
        assertThat(as("dba", "backup", "diff", repository(), "b", "--json")
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("crm.newer");
        assertThat(steward("backup", "list", repository(), "--json").json().findValuesAsText("scope"))
                .containsExactly("crm", "shop.orders");
    }

    private Result backUp(String user, String name, String... more) {
        return as(
                user,
                Stream.concat(Stream.of("backup", "create", repository(), "--rows", "--name", name), Stream.of(more))
                        .toArray(String[]::new));
    }

    private Result as(String user, String... arguments) {
        return steward(Stream.concat(
                        Stream.of(
                                "--uri",
                                "http://" + user + "@" + engine.settings().address()),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    private List<String> leftByPruning() {
        steward("backup", "prune", repository(), "--keep", "1", "--yes").exits(0);
        return steward("backup", "list", repository(), "--json").json().findValuesAsText("name");
    }

    private String repository() {
        return home.resolve("backups").toString();
    }

    private static void run(String... statements) {
        Stream.of(statements).map(Sql::foreign).forEach(server.session(Job.unwatched())::execute);
    }

    private static EngineUser user(String name, List<String> grants, Map<TableName, String> policies) {
        return new EngineUser(name, TestServers.PASSWORD, grants, Map.of(), List.of(), policies);
    }

    @Test
    void eachValueThatIsLeftOutOfAnAddressIsGivenBackOnItsOwn() throws IOException {
        String address = "http://127.0.0.1:1/x?client=hunter2&page=7";
        run("CREATE TABLE shop.far (n UInt8) ENGINE = URL('" + address + "', CSV) COMMENT 'no MergeTree'");
        backUp("dba", "a").exits(0);
        assertThat(steward("backup", "sql", repository(), "a", "--reveal").out())
                .contains("x?client=[HIDDEN]&page=[HIDDEN]");
        run("DROP TABLE shop.far");
        Path secrets = Files.writeString(home.resolve("secrets.json"), "{\"shop.far\": [\"hunter2\", \"7\"]}");

        as("dba", "restore", repository(), "a", "--table", "shop.far", "--secrets", secrets.toString(), "--yes")
                .exits(0);

        assertThat(Scratch.columnOn(server, "SELECT engine_full AS v FROM system.tables WHERE name = 'far'")
                        .get(0))
                .contains(address);
        run(
                "DROP TABLE shop.far",
                "CREATE TABLE shop.far (n UInt8) ENGINE = URL('" + address.replace("/x", "/y")
                        + "', CSV) COMMENT 'no MergeTree'");
        assertThat(as("dba", "backup", "diff", repository(), "a", "--json")
                        .json()
                        .findValuesAsText("status"))
                .containsExactly("different");
    }
}
