package dev.steward.ssh;

import static dev.steward.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.SshSettings;
import dev.steward.profile.UnknownHostKey;
import dev.steward.testing.Bastion;
import dev.steward.testing.Bystander;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunnelTest {
    @TempDir
    Path home;

    private Bastion bastion;
    private final List<Connection> connections = new ArrayList<>();

    @BeforeEach
    void startBastion() throws IOException {
        bastion = new Bastion();
    }

    @AfterEach
    void stopBastion() throws IOException {
        connections.forEach(Connection::close);
        bastion.close();
    }

    @Test
    void aNewHostIsAskedAboutAndAChangedOneRefused() throws IOException {
        var unknown = (UnknownHostKey) failureOf(bastion.withPassword());
        assertThat(unknown.fingerprint()).isEqualTo(bastion.fingerprint());
        assertThat(bastion.loginAttempts).hasValue(0);

        unknown.trust();
        Server server = connect(bastion.withPassword());
        assertThat(home.resolve("known_hosts")).hasContent(bastion.entry());

        bastion.restartWith(Bastion.newKey("ecdsa-sha2-nistp256"));
        bastion.loginAttempts.set(0);
        assertThat(failureOf(bastion.withPassword()))
                .isExactlyInstanceOf(Refusal.class)
                .hasMessageContaining("has changed")
                .hasMessageContaining("line 1 of " + home.resolve("known_hosts"));
        eventually()
                .untilAsserted(() ->
                        assertThatThrownBy(() -> server.ping(Job.unwatched())).hasMessageContaining("has changed"));
        assertThat(bastion.loginAttempts).hasValue(0);
    }

    @Test
    void openSshsOwnFileCountsAndIsLeftAlone() throws Exception {
        // The library would rather ask for the second kind, which is not in the file.
        bastion.restartWith(Bastion.newKey("ssh-ed25519"), Bastion.newKey("ecdsa-sha2-nistp256"));
        String[] hostAndKey = bastion.entry().split(" ", 2);
        Mac mac = Mac.getInstance("HmacSHA1");
        mac.init(new SecretKeySpec(new byte[20], "HmacSHA1"));
        String hashed = "|1|" + Base64.getEncoder().encodeToString(new byte[20]) + "|"
                + Base64.getEncoder().encodeToString(mac.doFinal(hostAndKey[0].getBytes(UTF_8)));

        for (String hosts : List.of(hashed, "other,[127.0.0.?]:*")) {
            know("# a comment\nnot a line at all\n|1|damaged|!! ssh-rsa AAAA\n" + hosts + " " + hostAndKey[1]);
            connect(bastion.withPassword());
        }
        for (String hosts : List.of("127.0.0.1", "*,![127.0.0.1]:*")) {
            know(hosts + " " + hostAndKey[1]);
            assertThat(failureOf(bastion.withPassword())).isInstanceOf(UnknownHostKey.class);
        }
        know(bastion.entry() + "\n@revoked * " + hostAndKey[1]);
        assertThat(failureOf(bastion.withPassword())).hasMessageContaining("is revoked");
        assertThat(home.resolve("known_hosts")).doesNotExist();
    }

    @Test
    void keysOpenItAndEachRefusalNamesItsCause() throws Exception {
        know(bastion.entry());
        Path locked = Bastion.writeKey(Bastion.USER_KEY, "pass", home.resolve("locked"));
        Path foreign = Bastion.writeKey(Bastion.newKey("ssh-ed25519"), "", home.resolve("foreign"));

        connect(bastion.withKey(locked, "pass"));
        assertThat(failureOf(bastion.withKey(locked, "")))
                .isInstanceOf(SecretRefused.class)
                .hasMessageContaining("needs a passphrase");
        assertThat(failureOf(bastion.withKey(locked, "hunter2")))
                .hasMessageContaining("passphrase does not open")
                .hasMessageNotContaining("hunter2");
        assertThat(failureOf(bastion.withKey(foreign, "")))
                .hasMessageContaining("refused the key " + foreign + " (SHA256:");
        assertThat(failureOf(bastion.withKey(Files.writeString(home.resolve("id.pub"), "ssh-ed25519 AAAA"), "")))
                .hasMessageContaining("is a public key");
        assertThat(failureOf(bastion.withKey(Files.writeString(home.resolve("empty"), ""), "")))
                .hasMessageContaining("holds no SSH key");
        assertThat(failureOf(bastion.withPassword().withSecret(new Secret("hunter2"))))
                .hasMessageContaining("refused the password of user dba")
                .hasMessageNotContaining("hunter2");
        assertThat(failureOf(bastion.withKey(null, ""))).hasMessageContaining("neither key nor password");

        Bastion.writeKey(Bastion.USER_KEY, "", home.resolve(".ssh/id_ed25519"));
        connect(bastion.withKey(null, ""));
    }

    @Test
    void whatLiesBeyondIsNamedAndAnOutageHeals() throws IOException {
        know(bastion.entry());
        int closedPort;
        try (var gone = new Bystander()) {
            closedPort = gone.port();
        }
        assertThatThrownBy(() ->
                        connect(new ConnectionSettings("127.0.0.1", closedPort, false, "u", Secret.NONE, "default")
                                .through(bastion.withPassword())))
                .hasMessageContaining("cannot reach 127.0.0.1:" + closedPort);
        bastion.forwarding = false;
        assertThat(failureOf(bastion.withPassword())).hasMessageContaining("does not allow forwarding");
        bastion.forwarding = true;

        Server server = connect(bastion.withPassword());
        bastion.stop();
        eventually()
                .untilAsserted(() -> assertThatThrownBy(() -> server.ping(Job.unwatched()))
                        .hasMessageContaining("Cannot reach the SSH server"));
        bastion.start();
        assertThat(Scratch.columnOn(server, "SELECT 1 AS v")).containsExactly("1");
    }

    private void know(String lines) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve(".ssh")).resolve("known_hosts"), lines + "\n");
    }

    private Server connect(SshSettings ssh) {
        return connect(TestServers.embedded().through(ssh));
    }

    private Server connect(ConnectionSettings settings) {
        connections.add(Wiring.workbench(TestServers.environment(home), Clock.systemUTC())
                .connections()
                .connect(
                        new Destination.Remote(settings, StateTables.DEFAULT),
                        Server.Access.READ_WRITE,
                        Job.unwatched()));
        return connections.get(connections.size() - 1).server();
    }

    private Failure failureOf(SshSettings ssh) {
        return requireNonNull(catchThrowableOfType(Failure.class, () -> connect(ssh)), "It connected");
    }
}
