package dev.steward.faults;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.app.Wiring;
import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.S3Server;
import dev.steward.testing.Samples;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two real engines that are the shards of cluster {@code two}, and a real S3 server, each behind a gate, and a Steward that is run through them. */
final class Rig implements AutoCloseable {
    record Outcome(int exitCode, String out, String err) {
        Outcome succeeds() {
            assertThat(exitCode).as(err).isZero();
            return this;
        }

        JsonNode json() {
            return Samples.json(succeeds().out);
        }
    }

    final Path folder;
    final String bucket = "s3://" + S3Server.newBucket();

    /** The one that Steward connects to. */
    final Node first;

    private final Node second;
    private final String cluster;
    private final Gate toS3;
    private final Path home;
    private Instant roundBegan = Instant.EPOCH;

    Rig(Path folder) throws IOException {
        this.folder = folder;
        first = new Node(folder.resolve("first"));
        second = new Node(folder.resolve("second"));
        cluster = "<remote_servers><two>" + first.engine.shard(1) + second.engine.shard(1) + "</two></remote_servers>";
        first.start(cluster);
        toS3 = new Gate(
                () -> URI.create(S3Server.endpoint()).getPort(),
                fault -> reply(
                        fault == Fault.FULL_REMOTE_DISK ? 507 : 500, "", "<Error><Code>InternalError</Code></Error>"));
        home = folder.resolve("home");
    }

    /** Most commands need no second shard, so it starts only now. */
    List<Node> shards() {
        second.start(cluster);
        return List.of(first, second);
    }

    String wholeCluster() {
        return " --cluster two --shard 2=127.0.0.1:" + second.gate.port();
    }

    /** The journal stays as the rounds before have left it. */
    void beginRound() {
        roundBegan = Instant.now();
        Stream.of(first, second).forEach(Node::beginRound);
    }

    /** After a breach, so that what it has left is not reported again in every later round. */
    void startAfresh() {
        LocalFiles.deleteTree(home);
        shards().forEach(node -> node.engine.run("DROP DATABASE IF EXISTS _steward SYNC"));
    }

    /** The changes of this round that stand, newest first. */
    List<JournalEntry> standing() {
        Journal.Contents journal = journal();
        return journal.listed().stream()
                .filter(entry -> entry.startedAt().isAfter(roundBegan)
                        && entry.undoes() == null
                        && !entry.origin().serverId().isEmpty()
                        && entry.mayHaveChanged()
                        && !journal.isUndone(entry))
                .toList();
    }

    List<Long> numbers(String query) {
        return first.engine.numbers(query);
    }

    Journal.Contents journal() {
        return new Journal(home.resolve("journal"), Clock.systemUTC()).read();
    }

    List<JournalEntry> unfinished() {
        return UnfinishedEntries.listedOn(journal(), first.engine.server().id());
    }

    void assertNothingIsHalfway() {
        assertThat(unfinished())
                .as("left halfway")
                .extracting(JournalEntry::message)
                .isEmpty();
    }

    /** Whether there was unfinished work, and {@code recover} has finished it. */
    boolean recovers() {
        return !unfinished().isEmpty() && steward("recover").exitCode() == 0;
    }

    /** Either the command itself, or the command that undoes it after it has been run. */
    String undoingIf(boolean undoing, String command) {
        return undoing ? "undo " + steward(command).json().path("journal_entry").asText() : command;
    }

    void run(String... statements) {
        first.engine.run(statements);
    }

    /** The rows of a query, on one line. */
    String ask(String query) {
        return first.engine.ask(query);
    }

    Outcome steward(String line) {
        return steward(line, Trap.none());
    }

    /** Returns when all that the command has set off has come to rest. */
    Outcome steward(String line, Trap trap) {
        String[] arguments = (line + " --yes --json --verbose --uri http://dba@127.0.0.1:" + first.gate.port()
                        + " --s3-endpoint http://127.0.0.1:" + toS3.port())
                .split(" ", -1);
        Stream.of(first.gate, second.gate, toS3).forEach(gate -> gate.arm(trap));
        Outcome outcome = trap.fault.needsOwnProcess() ? inOwnProcess(arguments, trap) : inThisProcess(arguments, trap);
        trap.commandEnded.complete(null);
        eventually().until(toS3::isIdle);
        Stream.of(first, second)
                .forEach(node ->
                        node.settle(trap.fault == Fault.KILL_SERVER && trap.hasSprung() && node == victimOf(trap)));
        assertThat(outcome.err).doesNotContain("internal error");
        return outcome;
    }

    @Override
    public void close() throws IOException {
        toS3.close();
        first.close();
        second.close();
    }

    private Node victimOf(Trap trap) {
        return trap.wasSprungBy(second.gate) ? second : first;
    }

    private Outcome inThisProcess(String[] arguments, Trap trap) {
        var out = new StringWriter();
        var err = new StringWriter();
        var cli = new Cli(
                Wiring.workbench(environment(), Clock.systemUTC()),
                environment(),
                new Terminal(
                        new BufferedReader(Reader.nullReader()), new PrintWriter(out), new PrintWriter(err), false),
                (destination, access) -> {});
        if (trap.fault == Fault.KILL_SERVER) {
            trap.blow = () -> victimOf(trap).engine.kill();
        } else if (trap.fault == Fault.CANCEL || trap.fault == Fault.STALL) {
            trap.blow = cli::cancel;
        }
        return new Outcome(cli.run(arguments), out.toString(), err.toString());
    }

    private Outcome inOwnProcess(String[] arguments, Trap trap) {
        try (var steward = new StewardProcess(home.getParent(), environment(), arguments)) {
            trap.blow = trap.fault == Fault.FULL_LOCAL_DISK ? () -> forbidWriting(steward.handle()) : steward::close;
            return new Outcome(steward.exitCode(), steward.out(), steward.err());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With a limit of 0 on the size of its files, each write fails as on a full disk. */
    private static void forbidWriting(ProcessHandle steward) {
        try {
            new ProcessBuilder("prlimit", "--pid", String.valueOf(steward.pid()), "--fsize=0")
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, String> environment() {
        var environment = new HashMap<>(TestServers.environment(home));
        environment.putAll(Map.of(
                "STEWARD_PASSWORD",
                TestServers.PASSWORD.reveal(),
                "AWS_ACCESS_KEY_ID",
                S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET_KEY.reveal()));
        return environment;
    }

    static String reply(int status, String headers, String body) {
        return "HTTP/1.1 " + status + " Error\r\n" + headers + "Connection: close\r\nContent-Length: " + body.length()
                + "\r\n\r\n" + body;
    }
}
