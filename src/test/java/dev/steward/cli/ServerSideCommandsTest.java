package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineDisk;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.S3Server;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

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

    @Test
    void expiredRowsWaitForTheUsersChoice() {
        String place = "Disk('backups', '" + database + "')";
        embedded.runIn(
                database,
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (at DateTime) ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 1 DAY",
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
        assertThat(serverSide("restore", place, "--database", database).err()).contains("would remove 4 ");
        assertThat(count("t")).isEqualTo("5");
        serverSide("watch", serverSide("list").json().at("/0/id").asText(), "--drop-expired")
                .exits(0);
        embedded.runIn(database, "OPTIMIZE TABLE $db.t FINAL");
        assertThat(count("t")).isEqualTo("1");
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
        String bucket = S3Server.endpoint() + "/" + S3Server.newBucket() + "/native/";
        var disk = new EngineDisk(
                "cold",
                Map.of(
                        "type",
                        "s3_plain",
                        "endpoint",
                        bucket,
                        "region",
                        "us-east-1",
                        "access_key_id",
                        S3Server.ACCESS_KEY,
                        "secret_access_key",
                        S3Server.SECRET_KEY.reveal(),
                        "use_environment_credentials",
                        "false"));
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
            Result restored = steward(
                            "--uri",
                            uri,
                            "--yes",
                            "server-side",
                            "restore",
                            "S3('" + bucket + "b')",
                            "--database",
                            "d",
                            "--as",
                            "e",
                            "--send-aws-keys")
                    .exits(0);

            assertThat(Scratch.columnOn(server, "SELECT count() AS v FROM e.t")).containsExactly("9");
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
}
