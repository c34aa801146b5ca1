package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Bastion;
import dev.steward.testing.Certified;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.TlsProxy;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectionCommandsTest extends CliCase {

    @BeforeEach
    void useTheEmbeddedEngine() {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
    }

    @Test
    void rowsTravelBothWaysThroughATunnelAndTls() throws Exception {
        var source =
                new TableName("steward_test_" + UUID.randomUUID().toString().substring(0, 8), "t");
        Server direct = scratch.connect(TestServers.embedded());
        Session session = direct.session(Job.unwatched());
        session.execute(Sql.of("CREATE DATABASE ?", Sql.name(source.database())));
        session.execute(Sql.of(
                "CREATE TABLE ? ENGINE = MergeTree ORDER BY n AS SELECT number AS n, randomString(100) AS s FROM numbers(50000)",
                source));
        Certified client = Certified.AUTHORITY.issue("dba");
        try (var bastion = new Bastion();
                var proxy = new TlsProxy(TestServers.embedded(), Certified.AUTHORITY.issue("ch.test"), true)) {
            steward(
                            "connection",
                            "save",
                            "far",
                            "--uri",
                            TestServers.uriOf(proxy.settings()),
                            "--tls-ca",
                            Certified.AUTHORITY.writeCertificate(home).toString(),
                            "--tls-name",
                            "ch.test",
                            "--tls-cert",
                            client.writeCertificate(home).toString(),
                            "--tls-key",
                            client.writeKey(home).toString(),
                            "--ssh",
                            bastion.withPassword().login(),
                            "--ssh-key",
                            Bastion.writeKey(Bastion.USER_KEY, "", home.resolve("id"))
                                    .toString())
                    .exits(0);

            assertThat(steward("--profile", "far", "--yes", "undrop").exits(3).err())
                    .contains(bastion.fingerprint());
            assertThat(steward("--profile", "far", "--ssh-host-key", "SHA256:" + "A".repeat(43), "undrop")
                            .exits(3)
                            .err())
                    .contains("not the one in --ssh-host-key");
            JsonNode tested = steward(
                            "--profile", "far", "--ssh-host-key", bastion.fingerprint(), "connection", "test", "--json")
                    .exits(0)
                    .json();
            assertThat(stepsOf(tested))
                    .startsWith(
                            "name passed", "tcp passed", "ssh passed", "tls passed", "login passed", "version passed")
                    .endsWith("grants passed");

            String backups = home.resolve("backups").toString();
            steward(
                            "--profile",
                            "far",
                            "backup",
                            "create",
                            backups,
                            "--name",
                            "b",
                            "--table",
                            source.toString(),
                            "--rows")
                    .exits(0);
            steward(
                            "--profile",
                            "far",
                            "restore",
                            backups,
                            "b",
                            "--table",
                            source.toString(),
                            "--as",
                            source.database() + ".copy",
                            "--yes")
                    .exits(0);

            assertThat(Scratch.columnOn(
                            direct,
                            "SELECT (count(), sum(sipHash64(*))) AS v FROM ?",
                            new TableName(source.database(), "copy")))
                    .isEqualTo(Scratch.columnOn(direct, "SELECT (count(), sum(sipHash64(*))) AS v FROM ?", source));
            assertThat(proxy.announced).containsOnly("ch.test");
            assertThat(proxy.requests)
                    .allMatch(request -> request.toLowerCase(Locale.ROOT).contains("host: ch.test:"))
                    .anyMatch(request -> request.contains("Content-Encoding: zstd"));
            assertThat(bastion.forwarded.get())
                    .as("no connection goes around the tunnel")
                    .isGreaterThanOrEqualTo(proxy.announced.size());
        } finally {
            session.execute(Sql.of("DROP DATABASE ? SYNC", Sql.name(source.database())));
        }
    }

    @Test
    void aTerminalIsAskedForTheHostKeyAndTheSecrets() throws IOException {
        environment.remove("STEWARD_PASSWORD");
        try (var bastion = new Bastion()) {
            String[] line = {
                "--uri",
                TestServers.uriOf(TestServers.embedded()),
                "--ssh",
                bastion.withPassword().login(),
                "connection",
                "test"
            };
            typed = "n\n";
            assertThat(steward(line).exits(3).err()).contains(bastion.fingerprint(), "You did not trust");

            typed = "y\n" + Bastion.PASSWORD.reveal() + "\n"
                    + TestServers.embedded().password().reveal() + "\n";
            assertThat(steward(line).exits(0).err())
                    .contains("Type the SSH password of dba@127.0.0.1", "Type the password of steward on 127.0.0.1");
        }
    }

    @Test
    void theTestShowsTheStepThatFailsAndWhatIsAllowed() throws Exception {
        try (var proxy = new TlsProxy(TestServers.embedded(), Certified.AUTHORITY.issue("127.0.0.1"), true)) {
            JsonNode refused = steward(
                            "--uri",
                            TestServers.uriOf(proxy.settings()),
                            "--tls-ca",
                            Certified.AUTHORITY.writeCertificate(home).toString(),
                            "connection",
                            "test",
                            "--json")
                    .exits(1)
                    .json();
            assertThat(refused.path("ok").asBoolean()).isFalse();
            assertThat(stepsOf(refused)).containsExactly("name passed", "tcp passed", "tls failed");
        }
        environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());

        assertThat(steward("--uri", TestServers.uriOf(TestServers.embeddedAs("reader")), "connection", "test")
                        .exits(0)
                        .out())
                .containsPattern("yes +back up rows")
                .containsPattern("no +clear locks +Needs ALTER DELETE ON meltano.state_lock");
    }

    private static List<String> stepsOf(JsonNode report) {
        return report.path("steps")
                .valueStream()
                .map(step ->
                        step.path("step").asText() + " " + step.path("outcome").asText())
                .toList();
    }
}
