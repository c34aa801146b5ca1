package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.sql.Sql;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.S3Server;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileCommandsTest extends CliCase {
    private static final String KEY = "0123456789abcdef0123456789abcdef";

    private final MemoryKeychain memory = new MemoryKeychain();

    @BeforeEach
    void useTheEmbeddedEngine() {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
    }

    @Test
    void aProfileKeepsItsMarksAndTheServerEnforcesReadOnly() {
        save("prod", "--production", "--read-only", "--colour", "red").exits(0);
        JsonNode again = save("prod", "--json").exits(0).json();
        assertThat(Stream.of("production", "read_only", "colour")
                        .map(field -> again.path(field).asText()))
                .containsExactly("true", "true", "red");

        assertThat(steward("--profile", "prod", "--state-schema", "steward_never", "state", "create-tables", "--yes")
                        .exits(3)
                        .err())
                .contains("read-only");
        Workbench workbench = Wiring.workbench(environment, Clock.systemUTC());
        try (Connection connection = workbench
                .connections()
                .connect(workbench.profiles().named("prod"), Server.Access.READ_WRITE, Job.unwatched())) {
            assertThatThrownBy(() -> connection
                            .server()
                            .session(Job.unwatched())
                            .execute(Sql.of("CREATE DATABASE steward_never")))
                    .hasMessageContaining("read-only on this server");
        }

        JsonNode plain =
                save("prod", "--no-production", "--writable", "--json").exits(0).json();
        assertThat(Stream.of("production", "read_only")
                        .map(field -> plain.path(field).asBoolean()))
                .containsOnly(false);
        assertThat(save("prod", "--colour", "mauve").exits(2).err()).contains("blue, green");
    }

    @Test
    void aPasswordLivesInTheKeychainOrNowhere() {
        String password = environment.get("STEWARD_PASSWORD");
        assertThat(save("prod", "--keychain").exits(1).err()).contains("There is no keychain");
        assertThat(home.resolve("profiles.json")).doesNotExist();

        keychain = memory;
        save("prod", "--keychain").exits(0);
        environment.remove("STEWARD_PASSWORD");
        assertThat(home.resolve("profiles.json")).content().doesNotContain(password);
        steward("--profile", "prod", "undrop").exits(0);

        memory.locked = true;
        assertThat(steward("--profile", "prod", "undrop").exits(1).err()).contains("The keychain is locked.");
        steward("--profile", "prod", "connection", "show").exits(0);
        typed = password + "\n";
        steward("--profile", "prod", "undrop").exits(0);

        memory.locked = false;
        steward("--profile", "prod", "connection", "save", "copy").exits(0);
        steward("connection", "forget", "prod").exits(0);
        assertThat(memory.secrets.values()).containsExactly(new Secret(password));
        // Another host must not be sent this one's password.
        steward("--uri", "http://steward@localhost:1", "connection", "save", "copy")
                .exits(0);
        assertThat(memory.secrets).isEmpty();
    }

    @Test
    void aRepositorysKeysLiveThereToo() {
        keychain = memory;
        environment.putAll(Map.of(
                "STEWARD_BACKUP_KEY",
                KEY,
                "AWS_ACCESS_KEY_ID",
                S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET_KEY.reveal()));
        steward(
                        "repository",
                        "save",
                        "kept",
                        "s3://" + S3Server.newBucket() + "/b",
                        "--s3-endpoint",
                        S3Server.endpoint(),
                        "--keychain")
                .exits(0);
        steward("repository", "save", "typed", home.resolve("backups").toString())
                .exits(0);
        environment.keySet().removeIf(name -> name.startsWith("AWS_") || name.endsWith("_KEY"));
        assertThat(home.resolve("repositories.json")).content().doesNotContain(KEY, S3Server.SECRET_KEY.reveal());

        steward(
                        "--uri",
                        TestServers.uriOf(TestServers.embedded()),
                        "backup",
                        "create",
                        "saved:kept",
                        "--database",
                        "default")
                .exits(0);
        assertThat(steward("backup", "list", "saved:kept", "--json")
                        .exits(0)
                        .json()
                        .at("/0/encrypted")
                        .asBoolean())
                .isTrue();
        // Going on without the key would write a backup in the clear.
        assertThat(steward("backup", "list", "saved:typed").exits(1).err())
                .contains("key of this repository is not in the keychain");

        steward("repository", "forget", "kept").exits(0);
        assertThat(memory.secrets.values()).containsExactly(new Secret(KEY));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "production": true | "production": "yes" | "production" is not true or false
            "port"             | "prot"              | "port" is missing
            "format": 1,       | ''                  | lacks "format"
            "profiles": [      | "profiles": [,      | not valid JSON
            """)
    void aDamagedFileIsKeptAsideAndReported(String good, String bad, String words) throws IOException {
        save("prod", "--production").exits(0);
        Path file = home.resolve("profiles.json");
        String damaged = Files.readString(file).replace(good, bad);
        Files.writeString(file, damaged);

        String report = save("other").exits(1).err();

        List<Path> aside = LocalFiles.list(home, "Z");
        assertThat(report).contains("kept aside as " + aside.get(0), words);
        save("other").exits(0);
        assertThat(aside)
                .singleElement()
                .satisfies(kept -> assertThat(kept).content().isEqualTo(damaged));
        assertThat(steward("connection", "list").exits(0).err())
                .contains(aside.get(0).toString());
        assertThat(steward("--profile", "prod", "undrop").exits(2).err())
                .contains(aside.get(0).toString());
    }

    @Test
    void aNewerFileIsRefusedAndLeftInPlace() throws IOException {
        Path file = Files.writeString(home.resolve("profiles.json"), "{\"format\": 2}");

        assertThat(save("prod").exits(1).err()).contains("A newer Steward wrote");
        assertThat(file).hasContent("{\"format\": 2}");
    }

    @Test
    void aPlainCommandLoadsNothingOfSshTlsOrTheKeychain() throws IOException {
        save("plain").exits(0);
        Session session = scratch.connect(TestServers.embedded()).session(Job.unwatched());
        session.execute(Sql.of("CREATE OR REPLACE TABLE default.steward_test_plain ENGINE = Log AS SELECT 1 AS n"));
        environment.putAll(Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load"));

        try (var process = new StewardProcess(
                home,
                environment,
                "--profile",
                "plain",
                "backup",
                "create",
                home.resolve("backups").toString(),
                "--table",
                "default.steward_test_plain",
                "--rows")) {
            assertThat(process.exitCode()).isZero();
            assertThat(process.out().lines())
                    .anyMatch(line -> line.contains("dev.steward.clickhouse.RowTransferClient "))
                    .filteredOn(
                            line -> line.matches(
                                    ".*] (dev\\.steward\\.(ssh|tls|keychain)|org\\.apache\\.sshd|org\\.freedesktop|org\\.bouncycastle|com\\.sun\\.jna|sun\\.security\\.ssl\\.SSLContextImpl).*"))
                    .isEmpty();
        } finally {
            session.execute(Sql.of("DROP TABLE default.steward_test_plain SYNC"));
        }
    }

    private Result save(String name, String... options) {
        return steward(Stream.concat(
                        Stream.of("--uri", TestServers.uriOf(TestServers.embedded()), "connection", "save", name),
                        Stream.of(options))
                .toArray(String[]::new));
    }
}
