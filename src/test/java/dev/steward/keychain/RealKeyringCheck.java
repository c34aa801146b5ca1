package dev.steward.keychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.testing.Samples;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Against GNOME Keyring. Only {@code .ci/check-keyring} runs it, on a bus and a keyring of its own, which it ends by locking. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealKeyringCheck implements KeychainContract {
    @TempDir
    Path home;

    @BeforeAll
    static void refuseTheUsersOwnKeyring() {
        assertThat(System.getenv("STEWARD_TEST_BUS"))
                .as("run it through .ci/check-keyring")
                .isNotNull()
                .isEqualTo(System.getenv("DBUS_SESSION_BUS_ADDRESS"));
    }

    @Override
    public Keychain keychain() {
        return SystemKeychain.of(System.getenv());
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aProfileLivesOnItUntilItIsLocked() throws Exception {
        String password = TestServers.embedded().password().reveal();
        Map<String, String> typed = Map.of("STEWARD_PASSWORD", password);
        for (String name : List.of("prod", "other")) {
            steward(
                    typed,
                    0,
                    "--uri",
                    TestServers.uriOf(TestServers.embedded()),
                    "connection",
                    "save",
                    name,
                    "--keychain");
        }
        assertThat(home.resolve("profiles.json")).content().doesNotContain(password);
        String other = Samples.json(Files.readString(home.resolve("profiles.json")))
                .at("/profiles/0/keychain/password")
                .asText();
        assertThat(secretTool("lookup", "service", "dev.steward", "id", other)).isEqualTo(password);
        steward(Map.of(), 0, "connection", "forget", "other");
        assertThat(secretTool("lookup", "service", "dev.steward", "id", other)).isEmpty();
        steward(Map.of(), 0, "--profile", "prod", "connection", "test");

        try (var bus = new SecretBus(System.getenv("STEWARD_TEST_BUS"), Job.unwatched())) {
            bus.call(
                    SecretBus.SERVICE,
                    "Service.Lock",
                    "ao",
                    bus.call(SecretBus.SERVICE, "Service.ReadAlias", "s", "default"));
        }

        assertThat(steward(Map.of(), 1, "--profile", "prod", "connection", "test"))
                .contains("The keychain is locked.");
        steward(typed, 0, "--profile", "prod", "connection", "test");
    }

    private String steward(Map<String, String> variables, int exitCode, String... arguments) throws IOException {
        var environment = new HashMap<>(TestServers.environment(home));
        environment.put("STEWARD_KEYCHAIN", "");
        environment.putAll(variables);
        try (var process = new StewardProcess(home, environment, arguments)) {
            int actual = process.exitCode();
            assertThat(actual).as(process.out() + process.err()).isEqualTo(exitCode);
            return process.err();
        }
    }

    /** The desktop's own client, as a second opinion on what is stored. */
    private static String secretTool(String... arguments) throws IOException {
        return new String(
                new ProcessBuilder(Stream.concat(Stream.of("secret-tool"), Stream.of(arguments))
                                .toList())
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                UTF_8);
    }
}
