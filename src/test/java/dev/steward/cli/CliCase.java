package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.app.Wiring;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Keychain;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in this process, against the test server. */
abstract class CliCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path home;

    final Map<String, String> environment = new HashMap<>();
    final List<Destination> windows = new ArrayList<>();

    /** What the user types at a prompt; null where there is no terminal. */
    String typed;

    /** Null for none. */
    Keychain keychain;

    Clock clock = Clock.systemUTC();

    private volatile Cli running;

    record Result(int exitCode, String out, String err) {
        JsonNode json() {
            return Samples.json(out);
        }

        Result exits(int expected) {
            assertThat(exitCode).as(out + err).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ", "Exception in thread");
            return this;
        }
    }

    @BeforeEach
    void setEnvironment() {
        environment.putAll(TestServers.environment(home));
        environment.put("STEWARD_PASSWORD", TestServers.main().password().reveal());
    }

    Result steward(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        var terminal = new Terminal(
                new BufferedReader(new StringReader(requireNonNullElse(typed, ""))),
                new PrintWriter(out),
                new PrintWriter(err),
                typed != null);
        running = new Cli(
                (keychain == null
                        ? Wiring.workbench(environment, clock)
                        : Wiring.workbench(environment, clock, () -> keychain)),
                environment,
                terminal,
                (destination, access) -> windows.add(destination));
        int exitCode = running.run(arguments);
        return new Result(exitCode, out.toString(), err.toString());
    }

    /** As Ctrl+C does, from another thread. */
    void cancel() {
        running.cancel();
    }

    Result connected(String... arguments) {
        return steward(Stream.concat(Stream.of("--uri", TestServers.uriOf(TestServers.main())), Stream.of(arguments))
                .toArray(String[]::new));
    }

    Result on(StateTables tables, String... arguments) {
        return connected(Stream.concat(Stream.of("--state-schema", tables.schema()), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
