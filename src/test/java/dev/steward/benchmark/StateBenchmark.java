package dev.steward.benchmark;

import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Commands on many states. It takes {@code [states]}; of more than usual it only lists them. */
public final class StateBenchmark {
    static final int STATES = 100_000;

    private StateBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        int states = arguments.length > 0 ? Integer.parseInt(arguments[0]) : STATES;
        try (var bench = new Bench("-Xmx512m")) {
            fill(bench, states);
            double[][] seconds = new double[2][5];
            for (int run = 0; run < 5; run++) {
                seconds[0][run] = bench.command("connection", "test");
                seconds[1][run] = bench.command("state", "list");
                try (Stream<String> lines = Files.lines(bench.output())) {
                    Bench.require(
                            lines.filter(line -> line.contains(":tap-source")).count(), states, "States listed");
                }
            }
            Bench.compare("List " + Amounts.count(states, "state"), Bench.median(seconds[1]), Bench.median(seconds[0]));
            if (states <= STATES) {
                commands(bench);
            }
        }
    }

    static void fill(Bench bench, int states) {
        StateTables.DEFAULT.definitions().forEach(bench.server.session(Job.unwatched())::execute);
        bench.run(
                """
INSERT INTO meltano.state SELECT
    format('{}:tap-source{}-to-target-clickhouse:{}', ['prod', 'staging', 'dev'][number % 3 + 1], cityHash64(number) % 500, number), NULL,
    concat(?, arrayStringConcat(arrayMap(n -> concat('"stream', toString(n), ?, toString(now() - number), '"}'), range(1 + number % 7)), ', '), '}}}'),
    now() - 600 - cityHash64(number) % 1000000
FROM numbers(?)""",
                "{\"singer_state\": {\"bookmarks\": {",
                "\": {\"replication_key\": \"updated_at\", \"replication_key_value\": \"",
                states);
    }

    private static void commands(Bench bench) throws IOException, InterruptedException {
        Bench.report("state list --json", bench.medianOfFive("state", "list", "--json"), "s");
        Bench.report("state list --check", bench.command("state", "list", "--check"), "s");
        Bench.report("state export", bench.command("state", "export"), "s");
        Path export = Files.move(bench.output(), bench.folder.resolve("export.json"));
        Bench.report("state snapshot create", bench.command("state", "snapshot", "create"), "s");
        Bench.report("state clear, all", bench.command("state", "clear", "--matching", "*"), "s");
        Bench.report("undo of that", bench.command("undo"), "s");
        bench.run("TRUNCATE TABLE meltano.state");
        Bench.report("state import, all", bench.command("state", "import", export.toString()), "s");
    }
}
