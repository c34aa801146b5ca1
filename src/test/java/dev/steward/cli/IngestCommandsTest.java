package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Samples;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IngestCommandsTest extends CliCase {

    @Test
    void checksMendsAndChecksAgain() {
        String db = scratch.database();
        String table = db + ".`order-lines`";
        scratch.runIn(
                db,
                "CREATE TABLE $db.`order-lines` (id UInt8, month UInt8, v UInt8, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) PARTITION BY month ORDER BY id",
                "INSERT INTO $db.`order-lines` SETTINGS optimize_on_insert = 0 VALUES (1, 1, 1, 0), (1, 2, 2, 0), (2, 1, 1, 0), (2, 1, 2, 1), (3, 1, 1, 0)");

        JsonNode checked = connected("ingest", "check", table, "--json", "--read-only")
                .exits(0)
                .json()
                .get(0);
        assertThat(Stream.of("database", "table", "rows", "keys", "cross_partition_keys", "tombstones", "estimate")
                        .map(field -> checked.get(field).asText()))
                .containsExactly(db, "order-lines", "5", "3", "1", "1", "false");
        assertThat(connected("ingest", "check", table).exits(0).out())
                .contains("NEVER MERGE", "PARTITION ID", "Keys in several partitions: 1");
        assertThat(connected("ingest", "check", table, "--dry-run").exits(0).out())
                .contains("A check reads 5 rows");
        assertThat(connected("ingest", "list").exits(0).out()).contains(table);
        assertThat(connected("ingest", "duplicates", table, "--json")
                        .exits(0)
                        .json()
                        .at("/0/key/0")
                        .asText())
                .isEqualTo("1");
        assertThat(connected("ingest", "versions", table, "2").exits(0).out())
                .containsSubsequence("winner, a delete", "waiting");

        assertThat(connected("ingest", "merge", table, "--dry-run").exits(0).out())
                .contains("A merge cannot be undone", "PARTITION ID '1' FINAL")
                .doesNotContain("ID '2'");
        connected("ingest", "merge", table).exits(3);
        connected("ingest", "merge", table, "--yes", "--read-only").exits(3);
        assertThat(connected("ingest", "merge", table, "--yes").exits(0).err()).contains("1 before, 0 after");
        connected("ingest", "view", table, "--as", db + ".now", "--yes").exits(0);
        assertThat(scratch.column("SELECT id AS v FROM ? ORDER BY id", new TableName(db, "now")))
                .containsExactly("1", "3");
        connected("undo", "--yes").exits(0);
        assertThat(connected("undo", "--yes").exits(3).err()).contains("A merge cannot be undone");

        connected("ingest", "check", db + ".absent").exits(1);
        connected("ingest", "check", "no-dot").exits(2);
        connected("ingest", "check", table, "--max-memory", "5").exits(2);
    }

    @Test
    void aBinaryKeyIsPrintedSoThatItCanBeTypedAgain() {
        String db = scratch.database();
        scratch.runIn(
                db,
                "CREATE TABLE $db.t (id String, v UInt8, b String) ENGINE = ReplacingMergeTree(v) ORDER BY id",
                "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 VALUES (unhex('FF01C3A45C783431'), 1, unhex('FE')), (unhex('FF01C3A45C783431'), 2, 'x')");
        String key = "\\xff\\x01ä\\x5cx41";

        assertThat(connected("ingest", "duplicates", db + ".t").exits(0).out()).contains(key + " ");
        assertThat(connected("ingest", "versions", db + ".t", key).exits(0).out())
                .containsSubsequence("winner", "b: x", "waiting", "b: \\xfe");
    }

    @Test
    void whatTheServerTurnsDownIsWordedWithARemedy() throws IOException {
        String db = scratch.database();
        String table = db + ".t";
        scratch.runIn(
                db,
                "CREATE TABLE $db.t (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id",
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t VALUES (1)",
                "INSERT INTO $db.t VALUES (1)");

        assertThat(connected("ingest", "versions", table, "abc").exits(2).err())
                .contains("does not fit the key", "UInt8");
        assertThat(connected("ingest", "merge", table, "--yes").exits(1).err()).contains("SYSTEM START MERGES");
        assertThat(connected("ingest", "view", table, "--on-cluster", "absent", "--yes")
                        .exits(1)
                        .err())
                .contains("knows no cluster");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.addTo("_steward_rows", "max_rows_to_read=1");
            Result limited = steward("--uri", TestServers.uriOf(proxy.settings()), "ingest", "check", table)
                    .exits(1);
            assertThat(limited.out())
                    .contains("Connect as a user without that limit")
                    .doesNotContain("DB::Exception");
            assertThat(limited.err()).contains("Details: " + table + ": Code: 158");
        }
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        assertThat(steward(
                                "--uri",
                                TestServers.uriOf(TestServers.embedded()),
                                "ingest",
                                "role-script",
                                "--database",
                                db,
                                "--run",
                                "--yes")
                        .exits(1)
                        .err())
                .contains("which SQL cannot change");
    }

    @Test
    void writesTheScriptAndTheFormWithoutAServer() throws IOException {
        JsonNode made = steward(
                        "ingest", "role-script", "--database", "shop", "--nested", "--host", "10.0.0.0/8", "--json")
                .exits(0)
                .json();
        assertThat(made.get("sql").asText())
                .isEqualTo("""
                CREATE ROLE `ingest_role` SETTINGS flatten_nested = 0;
                GRANT SELECT, CREATE, SHOW, INSERT, ALTER ON `shop`.* TO `ingest_role`;
                CREATE USER `ingest_user`
                  IDENTIFIED WITH sha256_password BY '%s'
                  HOST IP '10.0.0.0/8';
                GRANT `ingest_role` TO `ingest_user`;""".formatted(made.get("password").asText()));

        String file = Files.writeString(home.resolve("password"), "it's mine\n").toString();
        assertThat(steward(
                                "ingest",
                                "role-script",
                                "--for",
                                "meltano",
                                "--state-schema",
                                "etl",
                                "--password-file",
                                file,
                                "--reveal")
                        .exits(0)
                        .out())
                .contains("ALTER DELETE ON `etl`.`state_lock`");
        assertThat(steward("ingest", "role-script", "--database", "shop", "--password-file", file)
                        .exits(2)
                        .out())
                .as("a script that would set the mask as the password")
                .isEmpty();
        assertThat(steward("ingest", "role-script", "--database", "shop", "--password-file", file, "--reveal")
                        .exits(0)
                        .out())
                .contains("BY 'it\\'s mine';");
        assertThat(connected(
                                "ingest",
                                "role-script",
                                "--database",
                                "shop",
                                "--password-file",
                                file,
                                "--run",
                                "--dry-run")
                        .exits(0)
                        .out())
                .contains("-- Create user ingest_user")
                .doesNotContain("mine");
        steward("ingest", "role-script").exits(2);
        steward("ingest", "role-script", "--database", "shop", "--user", "same", "--role", "same")
                .exits(2);

        assertThat(steward("--uri", "https://dba@127.0.0.1:8443", "ingest", "form", "--database", "shop", "--json")
                        .exits(0)
                        .json())
                .isEqualTo(
                        Samples.json(
                                "{\"hostname\": \"127.0.0.1\", \"port\": \"8443\", \"username\": \"ingest_user\", \"database\": \"shop\", \"ssl\": \"On\", \"mode\": \"Upsert\"}"));
    }

    @Test
    void aUserOrATableThatFallsShortIsExitOne() {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        String uri = TestServers.uriOf(TestServers.embedded());

        JsonNode reader = steward("--uri", uri, "ingest", "check-user", "reader", "--database", "shop", "--json")
                .exits(1)
                .json();
        assertThat(reader.at("/statements/0").asText())
                .isEqualTo("GRANT CREATE, INSERT, ALTER ON `shop`.* TO `reader`");
        assertThat(steward("--uri", uri, "ingest", "check-user", "meddling", "--database", "shop")
                        .exits(0)
                        .out())
                .contains("has every grant");

        try (Server server = TestServers.connect(TestServers.embedded())) {
            Session session = server.session(Job.unwatched());
            session.execute(Sql.of(
                    "CREATE TABLE default.steward_test_final (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id"));
            environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());
            Result result = steward(
                    "--uri",
                    TestServers.uriOf(TestServers.embeddedAs("stuck_final")),
                    "ingest",
                    "check",
                    "default.steward_test_final",
                    "--json");
            session.execute(Sql.of("DROP TABLE default.steward_test_final SYNC"));

            assertThat(result.exits(1).json().at("/0/keys").isNull()).isTrue();
        }
    }
}
