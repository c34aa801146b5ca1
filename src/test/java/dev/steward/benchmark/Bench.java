package dev.steward.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.app.Wiring;
import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.engine.Engine;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Storage;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An engine and a home for one benchmark, and the timing of whole commands. */
final class Bench implements AutoCloseable {

    final Path folder = Path.of("target", "benchmark").toAbsolutePath();
    final Engine engine;
    final Server server;
    private final String heap;

    Bench(String heap) {
        this(heap, TestServers::startOwn);
    }

    /** The function starts an engine in the folder that it gets. */
    Bench(String heap, Function<Path, Engine> starting) {
        this.heap = heap;
        LocalFiles.deleteTree(folder);
        engine = starting.apply(folder.resolve("engine"));
        server = TestServers.connect(engine.settings());
    }

    void run(String template, Object... values) {
        server.session(Job.unwatched()).patiently().execute(Sql.of(template, values));
    }

    /** A command that has skipped its work must not pass for fast. */
    void requireCount(long expected, String from) {
        long found = server.session(Job.unwatched())
                .list(Sql.of("SELECT toInt64(count()) AS n FROM " + from), row -> row.number("n"))
                .get(0);
        require(found, expected, from);
    }

    static void require(long found, long expected, String what) {
        if (found != expected) {
            throw new IllegalStateException(what + ": " + found + " in place of " + expected);
        }
    }

    Workbench workbench() {
        return Wiring.workbench(TestServers.environment(folder.resolve("home")), Clock.systemUTC());
    }

    void awaitMerges() {
        Session session = server.session(Job.unwatched());
        do {
            session.job().sleep(Duration.ofSeconds(3));
        } while (session.first(Sql.of("SELECT 1 FROM system.merges"), row -> true)
                .isPresent());
    }

    /** In seconds. */
    double curl(String query, String... options) throws IOException, InterruptedException {
        Path login = Files.writeString(
                folder.resolve("curl.conf"),
                "user = steward:" + engine.settings().password().reveal());
        String url = engine.settings().url() + "/?enable_http_compression=1&http_zlib_compression_level=1&query="
                + URLEncoder.encode(query, UTF_8);
        return timed(new ProcessBuilder(Stream.concat(
                        Stream.of(
                                "curl",
                                "--silent",
                                "--fail",
                                "--noproxy",
                                "*",
                                "--config",
                                login.toString(),
                                "--request-target",
                                url.substring(engine.settings().url().length()),
                                url),
                        Stream.of(options))
                .toList()));
    }

    /** From the start of {@code ./steward} to its end, in seconds. What it prints is in {@link #output}. */
    double command(String... arguments) throws IOException, InterruptedException {
        return command(Map.of(), List.of(arguments));
    }

    double command(Map<String, String> variables, List<String> arguments) throws IOException, InterruptedException {
        return command(engine.settings(), variables, arguments);
    }

    double command(ConnectionSettings way, Map<String, String> variables, List<String> arguments)
            throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of("./steward", "--uri", TestServers.uriOf(way), "--yes"), arguments.stream())
                        .toList());
        builder.environment().putAll(variables);
        builder.environment().putAll(TestServers.environment(folder.resolve("home")));
        builder.environment()
                .putAll(Map.of("STEWARD_PASSWORD", engine.settings().password().reveal(), "JAVA_OPTS", heap));
        return timed(builder);
    }

    /** The same work in this Java, which is running already, as that of the window is. In seconds. */
    double inProcess(String... arguments) {
        var environment = new HashMap<>(TestServers.environment(folder.resolve("home")));
        environment.put("STEWARD_PASSWORD", engine.settings().password().reveal());
        var said = new StringWriter();
        var terminal = new Terminal(
                new BufferedReader(Reader.nullReader()), new PrintWriter(said), new PrintWriter(said), false);
        String[] all = Stream.concat(
                        Stream.of("--uri", TestServers.uriOf(engine.settings()), "--yes"), Stream.of(arguments))
                .toArray(String[]::new);
        long start = System.nanoTime();
        if (new Cli(workbench(), environment, terminal, (destination, access) -> {}).run(all) != 0) {
            throw new IllegalStateException(said.toString());
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Another tool gets no variables of the user's, because it must use only the servers that its settings name. */
    double peer(List<String> command) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        folder.toString(),
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_REQUEST_CHECKSUM_CALCULATION",
                        "when_required"));
        return timed(builder);
    }

    private double timed(ProcessBuilder builder) throws IOException, InterruptedException {
        builder.redirectOutput(output().toFile())
                .redirectError(folder.resolve("err.txt").toFile());
        long start = System.nanoTime();
        if (builder.start().waitFor() != 0) {
            throw new IllegalStateException(builder.command() + " failed; see " + folder.resolve("err.txt"));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** MergeTree tables of ten columns. Returns the seconds that it took. */
    double createTables(String database, int count) {
        long start = System.nanoTime();
        run("CREATE DATABASE ?", Sql.name(database));
        Parallel.forEach(
                IntStream.range(0, count).boxed().toList(),
                4,
                Job.unwatched(),
                n -> run(
                        "CREATE TABLE ? (id UInt64, day Date, at DateTime, a String, b String, c LowCardinality(String), d Float64, e Nullable(Int32), f Array(UInt8), g UUID) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id",
                        new TableName(database, "t" + n)));
        return (System.nanoTime() - start) / 1e9;
    }

    double medianOfFive(String... arguments) throws IOException, InterruptedException {
        return medianOfFive(run -> List.of(arguments));
    }

    double medianOfFive(IntFunction<List<String>> arguments) throws IOException, InterruptedException {
        double[] seconds = new double[5];
        for (int run = 0; run < seconds.length; run++) {
            seconds[run] = command(arguments.apply(run).toArray(String[]::new));
        }
        return median(seconds);
    }

    static double median(double[] seconds) {
        return DoubleStream.of(seconds).sorted().toArray()[seconds.length / 2];
    }

    static long sizeOf(Storage storage, String prefix) {
        return storage.sizes(prefix).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    Path output() {
        return folder.resolve("out.txt");
    }

    static void compare(String what, double seconds, double floor) {
        report(
                what,
                seconds,
                String.format(Locale.ROOT, "s, or %.2f times the floor of %.2f s", seconds / floor, floor));
    }

    static void report(String what, double figure, String unit) {
        System.out.printf(Locale.ROOT, "%-58s %8.2f %s%n", what, figure, unit);
    }

    @Override
    public void close() {
        server.close();
        engine.close();
    }
}
