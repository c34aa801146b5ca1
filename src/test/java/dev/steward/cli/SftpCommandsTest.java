package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.Bastion;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.OpenSsh;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SftpCommandsTest extends CliCase {
    private OpenSsh server;
    private String repository;
    private String key;

    @BeforeEach
    void startServer() throws Exception {
        server = new OpenSsh(home.resolve("server"), "");
        repository = server.locationOf(home.resolve("backups"));
        key = server.userKey().toString();
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void aBackupWithRowsIsMadeVerifiedRestoredAndDeleted() {
        String database = scratch.database();
        scratch.runIn(
                database, "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY a AS SELECT number AS a FROM numbers(1000)");

        assertThat(steward("backup", "list", repository, "--ssh-key", key, "--yes")
                        .exits(3)
                        .err())
                .contains(server.fingerprint(), "--ssh-host-key");
        connected(
                        "backup",
                        "create",
                        repository,
                        "--name",
                        "one",
                        "--database",
                        database,
                        "--rows",
                        "--ssh-key",
                        key,
                        "--ssh-host-key",
                        server.fingerprint())
                .exits(0);
        steward("repository", "save", "far", repository, "--sftp-key", key).exits(0);
        steward("backup", "verify", "saved:far", "one").exits(0);
        scratch.runIn(database, "DROP TABLE $db.t SYNC");
        connected("restore", "saved:far", "one", "--table", database + ".t", "--yes")
                .exits(0);
        scratch.runIn(database, "SELECT throwIf(count() != 1000 OR sum(a) != 499500) FROM $db.t");

        steward("backup", "delete", "saved:far", "one", "--yes").exits(0);
        assertThat(home.resolve("backups")).isEmptyDirectory();
    }

    @Test
    void theServersOwnFoldersAndArchivesAreListedAndVerified() throws IOException {
        Path samples = Samples.nativeBackups(home.resolve("samples"));
        String remote = server.locationOf(samples);
        server.addTo(home.resolve("known_hosts"));

        assertThat(steward("backup", "list", remote, "--ssh-key", key, "--json")
                        .json()
                        .findValuesAsText("name"))
                .contains("full", "whole.zip", "whole.tar.zst")
                .containsExactlyInAnyOrderElementsOf(steward("backup", "list", samples.toString(), "--json")
                        .json()
                        .findValuesAsText("name"));
        for (String name : List.of("full", "whole.zip", "whole.tar.zst")) {
            assertThat(steward("backup", "verify", remote, name, "--ssh-key", key)
                            .exits(0)
                            .out())
                    .isEqualTo(steward("backup", "verify", samples.toString(), name)
                            .out());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "whole.zip", "whole.tar.zst"})
    void anAddressMayNameOneBackup(String name) throws IOException {
        String remote =
                server.locationOf(Samples.nativeBackups(home.resolve("samples")).resolve(name));
        server.addTo(home.resolve("known_hosts"));

        assertThat(steward("backup", "list", remote, "--ssh-key", key, "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("name"))
                .containsExactly(name);
        steward("backup", "verify", remote, name, "--ssh-key", key).exits(0);
    }

    @Test
    void aPassphraseIsAskedForOrKeptInTheKeychain() throws Exception {
        Files.createDirectory(home.resolve("backups"));
        String locked = Bastion.writeKey(Bastion.USER_KEY, "hunter2", home.resolve("locked"))
                .toString();
        server.addTo(home.resolve("known_hosts"));
        assertThat(steward("backup", "list", repository, "--ssh-key", locked)
                        .exits(1)
                        .err())
                .contains("needs a passphrase");
        typed = "hunter2\n";
        steward("backup", "list", repository, "--ssh-key", locked).exits(0);

        typed = null;
        keychain = new MemoryKeychain();
        environment.put("STEWARD_SSH_PASSWORD", "hunter2");
        steward("repository", "save", "far", repository, "--ssh-key", locked, "--keychain")
                .exits(0);
        environment.remove("STEWARD_SSH_PASSWORD");
        steward("backup", "list", "saved:far").exits(0);
        assertThat(home.resolve("repositories.json"))
                .content()
                .contains("sftp_secret")
                .doesNotContain("hunter2");
    }

    /** OpenSSH checks a password against the system's accounts, so this server is MINA's. */
    @Test
    void aPasswordLogsIn() throws Exception {
        Files.createDirectory(home.resolve("backups"));
        try (var bastion = new Bastion()) {
            String location = "sftp://" + bastion.withPassword().login() + home.resolve("backups");
            environment.put("STEWARD_SSH_PASSWORD", "for the tunnel");
            assertThat(steward("backup", "list", location, "--ssh-host-key", bastion.fingerprint())
                            .exits(1)
                            .err())
                    .contains("refused the password");
            environment.put("STEWARD_SFTP_PASSWORD", Bastion.PASSWORD.reveal());
            assertThat(steward("backup", "list", location).exits(0).out()).contains("No backups in");
        }
    }

    @Test
    void altinitysConfigurationOpensItsSftpFolderOnceTheMacrosAreGiven() throws IOException {
        Files.createDirectories(home.resolve("shard-02"));
        server.addTo(home.resolve("known_hosts"));
        URI address = URI.create(repository);
        String config = Files.writeString(
                        home.resolve("config.yml"), """
general:
  remote_storage: sftp
sftp:
  address: 127.0.0.1
  port: %d
  username: %s
  key: %s
  path: "%s/shard-{shard}/"
""".formatted(address.getPort(), address.getUserInfo(), key, home))
                .toString();

        assertThat(steward("backup", "list", "--altinity-config", config)
                        .exits(2)
                        .err())
                .contains("no value for {shard}");
        assertThat(steward("backup", "list", "--altinity-config", config, "--macro", "shard=02")
                        .exits(0)
                        .out())
                .contains("No backups in " + server.locationOf(home.resolve("shard-02")));
        steward("repository", "save", "two", "", "--altinity-config", config, "--macro", "shard=02")
                .exits(0);
        assertThat(steward("backup", "list", "saved:two").exits(0).out()).contains("shard-02");
    }
}
