package dev.steward.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Refusal;
import dev.steward.profile.Folders;
import dev.steward.profile.SshSettings;
import dev.steward.testing.SshHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshRouteTest {
    @TempDir
    Path home;

    private SshHome ssh;

    @BeforeEach
    void makeHome() throws IOException {
        ssh = new SshHome(home);
    }

    @ParameterizedTest
    @ValueSource(strings = {"prod", "me@prod:22", "db1.eu", "db2.eu", "root@db1.eu", "in_cluded", "late", "other"})
    void aHostIsResolvedAsOpenSshResolvesIt(String typed) throws IOException {
        ssh.write("conf.d/2", "Host in_cluded\n Port 2\n User second\nHost nothing\n");
        ssh.write("conf.d/1", "Host in_cluded\n Port 1\n");
        ssh.write("conf.d/.hidden", "Port 9\n");
        ssh.write("never", "Host *\n Port 8\n");
        ssh.write("config", """
                # A comment
                Include %1$s/conf.d/* %1$s/absent
                Host nothing
                  Include %1$s/never
                Host prod staging # two names
                  HostName=10.0.0.5
                \tport = 2200
                  User "dba"
                Host *.eu !db2.eu
                  HostName %%h.example.com
                Match host *.example.com !user root
                  Port 2201
                Match originalhost late
                  HostName real
                Match final host real
                  User final
                Host real
                  Port 2202
                Host prod
                  Port 1
                """.formatted(home.resolve(".ssh")));

        SshSettings server = routeTo(typed).server();

        assertThat(ssh.run("ssh", "-G", "-F", "config", "ssh://" + typed).lines())
                .contains("hostname " + server.host(), "port " + server.port(), "user " + server.user());
    }

    @Test
    void pathsAreFilledInAndJumpsFollowed() throws IOException {
        ssh.write("more", "Host a\n ProxyJump gate:2022\nHost b\n ProxyCommand false\n");
        ssh.write("keys", "IdentityFile \"~/my keys/%r@%h\"\nIdentityFile %d/%n-%p%%\n");
        ssh.write(
                "config", "Include more\nHost db\n HostName inner\n User u\n ProxyJump a,me@b\n Include ~/.ssh/keys\n");

        SshRoute route = routeTo("db");

        assertThat(route.config().identityFiles())
                .containsExactly(home.resolve("my keys/u@inner"), home.resolve("db-22%"));
        assertThat(route.jump().server().login()).isEqualTo("me@b");
        assertThat(route.jump().jump().server().host()).isEqualTo("a");
        assertThat(route.first().address()).isEqualTo("gate:2022");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ProxyCommand connect --token hunter2 %h | ProxyCommand in line 1 of
            ProxyJump j;Host j;ProxyJump db | leads in a circle
            Host db;ProxyJump j;Host j;ProxyCommand hunter2 | applies to j
            BindAddress 127.0.0.2 | BindAddress in line 1
            BindInterface lo | BindInterface in line 1
            CanonicalizeHostname yes | CanonicalizeHostname in line 1
            RevokedHostKeys revoked | RevokedHostKeys in line 1
            Match exec "test hunter2";ProxyJump j | under a Match that Steward cannot decide
            Match !exec true;HostName other | under a Match that Steward cannot decide
            Match host | has no value after host
            Port 70000 | is not a number
            HostName a b | needs exactly one value
            HostName a/b | is not a name or an address
            HostName %C | has a placeholder
            ProxyJump me:hunter2@j | is not a list of
            Include config | include each other
            """)
    void whatCannotBeFollowedIsRefused(String lines, String problem) throws IOException {
        ssh.write("config", lines.replace(';', '\n'));

        assertThatThrownBy(() -> routeTo("db"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(problem)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host other;ProxyCommand false",
                "Host db;ProxyCommand none;Host *;ProxyJump j",
                "Host db;ProxyJump none;Match exec false;ProxyCommand false",
                "Match host other exec false;HostName x",
                "Match host=other exec \"test a = b\";HostName x",
                "Match exec false;ForwardX11 yes;Host *;UseKeychain yes;CanonicalizeHostname no"
            })
    void linesThatDoNotMatterAreNoObstacle(String lines) throws IOException {
        ssh.write("config", lines.replace(';', '\n'));

        assertThat(routeTo("db").first().address()).isEqualTo("db:22");
    }

    @Test
    void aFileThatAnybodyMayChangeIsRefused() throws IOException {
        Files.setPosixFilePermissions(ssh.write("config", ""), PosixFilePermissions.fromString("rw-rw-rw-"));

        assertThatThrownBy(() -> routeTo("db")).hasMessageContaining("Every user of this machine may change");
    }

    private SshRoute routeTo(String typed) {
        return SshRoute.to(SshSettings.parse(typed, null), Folders.of(Map.of("HOME", home.toString())));
    }
}
