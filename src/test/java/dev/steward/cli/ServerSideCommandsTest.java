package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineDisk;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.S3Server;
import dev.steward.testing.Scratch;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSideCommandsTest extends CliCase {
    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    private String database;

    @BeforeEach
    void createTable() {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        database = embedded.database();
        embedded.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n % 50 ORDER BY n AS SELECT cityHash64(number) AS n FROM numbers(200000)");
    }

    @Test
    void anIncrementalBackupReplacesATableThroughASwapThatCanBeUndone() {
        String full = "Disk('backups', '" + database + "')";
        String later = "File('" + database + "-later.tar')";
        serverSide("backup", full, "--database", database).exits(0);
        embedded.runIn(database, "INSERT INTO $db.t VALUES (1)");
        assertThat(serverSide("backup", later, "--table", database + ".t", "--base", full)
                        .exits(0)
                        .json()
                        .path("status")
                        .asText())
                .isEqualTo("done");
        embedded.runIn(database, "TRUNCATE TABLE $db.t");

        serverSide("restore", later, "--table", database + ".t").exits(3);
        serverSide("restore", later, "--table", database + ".t", "--replace").exits(0);
        assertThat(count("t")).isEqualTo("200001");
        onEngine("undo", "--yes").exits(0);
        assertThat(count("t")).isEqualTo("0");

        String id = serverSide("restore", full, "--table", database + ".t", "--as", database + ".copy", "--no-wait")
                .exits(0)
                .json()
                .path("id")
                .asText();
        eventually()
                .until(() -> serverSide("list").json().at("/0/status").asText().equals("done"));
        assertThat(onEngine("aside", "list", "--json").json().findValuesAsText("former_name"))
                .contains("copy");
        assertThat(onEngine("aside", "list").out())
                .containsOnlyOnce("Unfinished restore of ")
                .contains("Unfinished restore of " + database + ".copy");
        serverSide("watch", id).exits(0);
        assertThat(count("copy")).isEqualTo("200000");
        assertThat(serverSide("list").json().at("/0/waiting").asBoolean()).isFalse();
    }

    @Test
    void rowsInsertedAfterTheServerBeganStayInTheTable() {
        String place = "Disk('backups', '" + database + "')";
        serverSide("backup", place, "--database", database).exits(0);
        embedded.runIn(database, "TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (1)");
        String id = serverSide("restore", place, "--table", database + ".t", "--replace", "--no-wait")
                .exits(0)
                .json()
                .path("id")
                .asText();
        embedded.runIn(database, "INSERT INTO $db.t VALUES (1), (2)");

        serverSide("watch", id).exits(0);

        assertThat(count("t")).isEqualTo("200002");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ATTACH PARTITION", "steward_probe"})
    void theCopyOfARestoreThatWasKilledBeforeTheServerBeganIsListedAndPurged(String statement) throws IOException {
        serverSide("backup", place("a"), "--database", database).exits(0);
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            var reached = new AtomicBoolean();
            proxy.before(statement, () -> {
                reached.set(true);
                proxy.block();
            });
            try (var steward = new StewardProcess(home, environment, replacingThrough(proxy))) {
                eventually().untilTrue(reached);
                steward.handle().destroyForcibly();
                assertThat(steward.exitCode()).isNotZero();
            }
        }

        JsonNode left = onEngine("aside", "list", "--json").exits(0).json();
        assertThat(left.findValuesAsText("content")).containsExactly("staged");
        String copy = left.at("/0/table").asText();
        assertThat(onEngine("aside", "purge", "_steward." + copy, "--dry-run").out())
                .contains("No live table changes");
        onEngine("aside", "purge", "_steward." + copy, "--yes").exits(0);

        assertThat(embedded.column("SELECT name AS v FROM system.tables WHERE name = ?", copy))
                .isEmpty();
        assertThat(count("t")).isEqualTo("200000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestoreThatStoppedAtTheSwapIsFinishedAndNotBegunAgain(boolean swapped) throws IOException {
        serverSide("backup", place("a"), "--database", database).exits(0);
        embedded.runIn(database, "TRUNCATE TABLE $db.t");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before("EXCHANGE TABLES", () -> embedded.runIn(database, "INSERT INTO $db.t VALUES (1)"));
            proxy.rewrite(swapped ? "MOVE PARTITION" : "EXCHANGE TABLES", "NONSENSE");
            steward(replacingThrough(proxy)).exits(1);
        }
        embedded.runIn(database, "INSERT INTO $db.t VALUES (2)");

        assertThat(serverSide("restore", place("a"), "--table", database + ".t", "--replace")
                        .exits(3)
                        .err())
                .contains("was left halfway", "steward recover");
        onEngine("recover", "--yes").exits(0);

        assertThat(count("t")).isEqualTo("200002");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        copy | CREATE TABLE $db.copy AS $db.t
        t    | ALTER TABLE $db.t ADD COLUMN z UInt8
        """)
    void aTableThatAppearsOrIsAlteredWhileTheServerRestoresIsNotReplacedUnasked(String target, String change) {
        serverSide("backup", place("a"), "--database", database).exits(0);
        String id = serverSide(
                        "restore",
                        place("a"),
                        "--table",
                        database + ".t",
                        "--as",
                        database + "." + target,
                        "--replace",
                        "--no-wait")
                .exits(0)
                .json()
                .path("id")
                .asText();
        embedded.runIn(database, change, "INSERT INTO $db." + target + " (n) VALUES (1)");
        String before = count(target);

        assertThat(serverSide("watch", id).exits(3).err())
                .contains("since the server began", "steward server-side watch " + id + " --accept-loss");
        assertThat(count(target)).isEqualTo(before);

        serverSide("watch", id, "--accept-loss").exits(0);
        assertThat(count(target)).isEqualTo("200000");
    }

    @Test
    void expiredRowsWaitForTheUsersChoice() {
        String place = "Disk('backups', '" + database + "')";
        embedded.runIn(
                database,
                "DROP TABLE $db.t SYNC",
                // Only OPTIMIZE applies this TTL, so that the test does not race the server.
                "CREATE TABLE $db.t (at DateTime) ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 1 DAY SETTINGS max_number_of_merges_with_ttl_in_pool = 0",
                "SYSTEM STOP TTL MERGES $db.t",
                "INSERT INTO $db.t SELECT now() - INTERVAL 2 * number DAY FROM numbers(5) SETTINGS optimize_on_insert = 0");
        serverSide("backup", place, "--database", database).exits(0);
        embedded.runIn(database, "DROP TABLE $db.t SYNC");

        Result refused =
                serverSide("restore", place, "--table", database + ".t").exits(3);
        assertThat(refused.err()).contains("would remove 4 ", "--without-ttl");
        assertThat(embedded.tablesIn(database)).isEmpty();
        serverSide("watch", serverSide("list").json().at("/0/id").asText(), "--without-ttl")
                .exits(0);
        assertThat(count("t")).isEqualTo("5");

        embedded.runIn(database, "DROP DATABASE $db SYNC");
        Result started = serverSide("restore", place, "--database", database, "--no-wait")
                .exits(0);
        assertThat(started.err()).contains("are stopped until");
        assertThat(serverSide("watch", started.json().path("id").asText())
                        .exits(1)
                        .err())
                .contains("would remove 4 ", "server-side watch");
        embedded.runIn(database, "OPTIMIZE TABLE $db.t FINAL");
        assertThat(count("t")).isEqualTo("5");
        serverSide("watch", serverSide("list").json().at("/0/id").asText(), "--drop-expired")
                .exits(0);
        embedded.runIn(database, "OPTIMIZE TABLE $db.t FINAL");
        assertThat(count("t")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE $db.odd ENGINE = Join(ANY, LEFT, n) AS SELECT 1 AS n, 2 AS v",
                "CREATE TABLE $db.odd ENGINE = File(CSV) AS SELECT 1 AS n",
                "CREATE TABLE $db.odd ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n; SYSTEM STOP MERGES $db.odd; ALTER TABLE $db.odd DELETE WHERE 1 SETTINGS mutations_sync = 0",
                "CREATE MATERIALIZED VIEW $db.odd REFRESH EVERY 1 YEAR ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n; SYSTEM WAIT VIEW $db.odd"
            })
    void aBackupThatWouldLackRowsIsRefused(String statements) {
        embedded.runIn(database, statements.split("; ", -1));

        assertThat(serverSide("backup", place("a"), "--database", database)
                        .exits(3)
                        .err())
                .contains(database + ".odd");
        serverSide("backup", place("b"), "--database", database, "--exclude", database + ".odd")
                .exits(0);
        serverSide("backup", place("c"), "--database", database, "--allow-incomplete")
                .exits(0);
        embedded.runIn(database, "DROP DATABASE $db SYNC");
        serverSide("restore", place("b"), "--database", database).exits(0);
        assertThat(embedded.tablesIn(database)).contains("t").doesNotContain("odd");
    }

    @Test
    void aCopiedBufferThatWouldWriteIntoTheOriginalIsRefused() {
        embedded.runIn(database, "CREATE TABLE $db.buffer AS $db.t ENGINE = Buffer($db, t, 1, 1, 1, 1, 1, 1, 1)");
        serverSide("backup", place("a"), "--database", database).exits(0);

        serverSide("restore", place("a"), "--table", database + ".buffer", "--as", database + ".copy")
                .exits(3);

        assertThat(embedded.tablesIn(database)).containsExactly("buffer", "t");
    }

    @Test
    void aViewThatIsNamedAsATableNeverGetsToWrite() throws IOException {
        embedded.runIn(
                database,
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR TO $db.t EMPTY AS SELECT toUInt64(1) AS n");
        serverSide("backup", place("a"), "--database", database).exits(0);
        embedded.runIn(database, "DROP VIEW $db.fresh SYNC");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            assertThat(steward(
                                    "--uri",
                                    TestServers.uriOf(proxy.settings()),
                                    "--yes",
                                    "server-side",
                                    "restore",
                                    place("a"),
                                    "--table",
                                    database + ".fresh")
                            .exits(3)
                            .err())
                    .contains("is a materialized view");
            assertThat(proxy.count("RESTORE TABLE")).isOne();
        }
        assertThat(count("t")).isEqualTo("200000");
    }

    @Test
    void tablesOfSeveralDatabasesAreExcluded() {
        String other = embedded.database();
        embedded.runIn(other, "CREATE TABLE $db.t ENGINE = Log AS SELECT 1 AS n", "CREATE TABLE $db.u AS $db.t");
        serverSide(
                        "backup",
                        place("a"),
                        "--database",
                        database,
                        "--database",
                        other,
                        "--exclude",
                        database + ".t",
                        "--exclude",
                        other + ".t")
                .exits(0);
        embedded.runIn(other, "DROP DATABASE $db SYNC");

        serverSide("restore", place("a"), "--database", other).exits(0);

        assertThat(embedded.tablesIn(other)).containsExactly("u");
    }

    @Test
    void lightweightUpdatesAreWrittenIntoThePartsFirstAndNoEmptyTableIsSwappedIn() {
        embedded.runIn(
                database,
                "CREATE TABLE $db.u ENGINE = MergeTree ORDER BY n SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1 AS SELECT number AS n, 0 AS v FROM numbers(1000)",
                "UPDATE $db.u SET v = 1 WHERE n < 500");
        assertThat(serverSide("backup", place("a"), "--database", database)
                        .exits(3)
                        .err())
                .contains("--apply-patches");
        embedded.runIn(database, "CREATE TABLE $db.j ENGINE = Join(ANY, LEFT, n) AS SELECT 1 AS n, 2 AS v");
        serverSide("backup", place("a"), "--database", database, "--apply-patches", "--allow-incomplete")
                .exits(0);

        serverSide("restore", place("a"), "--table", database + ".u", "--as", database + ".copy")
                .exits(0);
        serverSide("restore", place("a"), "--table", database + ".j", "--replace")
                .exits(3);

        assertThat(embedded.column("SELECT sum(v) AS v FROM ?", new TableName(database, "copy")))
                .containsExactly("500");
        assertThat(count("j")).isEqualTo("1");
    }

    @Test
    void theJournalSaysDoneOnlyOnceTheServerDoes() {
        serverSide("backup", place("a"), "--database", database, "--no-wait").exits(0);
        assertThat(onEngine("journal", "--json").json().at("/0/status").asText())
                .isEqualTo("started");
        serverSide("watch", serverSide("list").json().at("/0/id").asText()).exits(0);

        serverSide("restore", place("a"), "--table", database + ".typo").exits(1);
        serverSide("restore", place("a"), "--database", database + "_typo").exits(1);
        serverSide("restore", place("a"), "--database", database + "_typo", "--no-wait")
                .exits(1);

        assertThat(onEngine("journal", "--json")
                        .json()
                        .valueStream()
                        .map(entry -> entry.path("status").asText()))
                .containsExactly("failed", "failed", "done");
    }

    @Test
    void onCloudABackupIsFoundWhicheverNodeAnswers() throws IOException {
        try (Engine other = Engine.start(TestServers.library(), home.resolve("engine"), List.of(), Job.unwatched());
                var proxy = new FaultyProxy(TestServers.embeddedAs("cloudy"))) {
            proxy.after("BACKUP DATABASE", () -> proxy.alternateWith(other.settings()));
            environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());

            steward(
                            "--uri",
                            TestServers.uriOf(proxy.settings()),
                            "--yes",
                            "server-side",
                            "backup",
                            place("a"),
                            "--database",
                            database)
                    .exits(0);

            other.discard();
        }
    }

    private String place(String name) {
        return "Disk('backups', '" + database + "-" + name + "')";
    }

    @Test
    void anOlderServerGetsTheBandwidthAsASettingOfTheRequest() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite("version() AS version", "'24.8.4.1' AS version");
            steward(
                            "--uri",
                            TestServers.uriOf(proxy.settings()),
                            "--yes",
                            "server-side",
                            "backup",
                            place("old"),
                            "--database",
                            database,
                            "--bandwidth",
                            "70000000")
                    .exits(0);
        }

        embedded.run("SYSTEM FLUSH LOGS");
        assertThat(embedded.column(
                        "SELECT (Settings['max_backup_bandwidth'], position(query, 'bandwidth')) AS v FROM system.query_log"
                                + " WHERE type = 'QueryFinish' AND query_kind = 'Backup' AND position(query, ?) > 0",
                        database))
                .containsExactly("('70000000',0)");
    }

    @Test
    void aRunningBackupIsCancelledAndAFailureIsReported() throws IOException {
        String id = serverSide(
                        "backup",
                        "File('" + database + "')",
                        "--database",
                        database,
                        "--bandwidth",
                        "100000",
                        "--no-wait")
                .exits(0)
                .json()
                .path("id")
                .asText();

        onEngine("connection", "save", "looking", "--read-only").exits(0);
        assertThat(steward("--profile", "looking", "server-side", "watch", id)
                        .exits(1)
                        .err())
                .contains("is still running");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.addTo("KILL QUERY", "no_such_setting=1");
            assertThat(steward("--uri", TestServers.uriOf(proxy.settings()), "--yes", "server-side", "cancel", id)
                            .exits(1)
                            .err())
                    .contains("Nothing was changed");
        }
        serverSide("cancel", id).exits(0);

        assertThat(serverSide("watch", id).exits(1).json().path("status").asText())
                .isEqualTo("cancelled");
        serverSide("cancel", id).exits(3);
        assertThat(serverSide("restore", "Disk('backups', 'absent')", "--table", database + ".x")
                        .exits(1)
                        .err())
                .contains("absent");
        serverSide("backup", "Disk('a'); DROP TABLE t").exits(2);
        assertThat(embedded.tablesIn(database)).containsExactly("t");
    }

    @Test
    void aBackupOnAnS3DiskIsRestoredFromItsAddressWithKeysThatAreNotKept() throws IOException {
        String path = S3Server.newBucket() + "/native";
        String bucket = S3Server.endpoint() + "/" + path + "/";
        EngineDisk disk = S3Server.disk("cold", path);
        try (Engine engine =
                        Engine.start(TestServers.library(), home.resolve("engine"), List.of(), disk, Job.unwatched());
                Server server = TestServers.connect(engine.settings())) {
            Stream.of(
                            "CREATE DATABASE d",
                            "CREATE TABLE d.t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(9)")
                    .map(Sql::of)
                    .forEach(server.session(Job.unwatched())::execute);
            environment.putAll(Map.of(
                    "STEWARD_PASSWORD",
                    engine.settings().password().reveal(),
                    "AWS_ACCESS_KEY_ID",
                    S3Server.ACCESS_KEY,
                    "AWS_SECRET_ACCESS_KEY",
                    S3Server.SECRET_KEY.reveal()));
            String uri = TestServers.uriOf(engine.settings());

            steward("--uri", uri, "--yes", "server-side", "backup", "Disk('cold', 'b')", "--database", "d")
                    .exits(0);
            server.session(Job.unwatched()).execute(Sql.of("DROP DATABASE d SYNC"));
            Result restored = steward(
                            "--uri",
                            uri,
                            "--yes",
                            "server-side",
                            "restore",
                            "S3('" + bucket + "b')",
                            "--database",
                            "d",
                            "--send-aws-keys")
                    .exits(0);

            assertThat(Scratch.columnOn(server, "SELECT count() AS v FROM d.t")).containsExactly("9");
            assertThat(restored.out()
                            + restored.err()
                            + steward("journal", "--json").out())
                    .doesNotContain(S3Server.SECRET_KEY.reveal());
        }
    }

    @Test
    void theStatementsForAClusterParse() {
        Stream.of(
                        serverSide(
                                "backup",
                                "S3(keys, 'b')",
                                "--database",
                                database,
                                "--base",
                                "S3(keys, 'a')",
                                "--on-cluster",
                                "main",
                                "--allow-incomplete",
                                "--dry-run"),
                        serverSide(
                                "restore",
                                "S3(keys, 'b')",
                                "--table",
                                database + ".t",
                                "--as",
                                database + ".u",
                                "--on-cluster",
                                "main",
                                "--dry-run"))
                .map(result -> result.exits(0).json().findValuesAsText("sql"))
                .map(steps -> steps.get(steps.size() - 1).replaceFirst("(?s).*;\n", ""))
                .forEach(sql -> assertThat(embedded.column("SELECT formatQuery(?) AS v", sql)
                                .get(0))
                        .contains("ON CLUSTER main", "async = true"));
    }

    private Result serverSide(String... arguments) {
        return onEngine(Stream.concat(Stream.of("--json", "--yes", "server-side"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private Result onEngine(String... arguments) {
        return steward(
                Stream.concat(Stream.of("--uri", TestServers.uriOf(TestServers.embedded())), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private String count(String table) {
        return embedded.column("SELECT count() AS v FROM ?", new TableName(database, table))
                .get(0);
    }

    private String[] replacingThrough(FaultyProxy proxy) {
        String uri = TestServers.uriOf(proxy.settings());
        return new String[] {
            "--uri", uri, "--yes", "server-side", "restore", place("a"), "--table", database + ".t", "--replace"
        };
    }
}
