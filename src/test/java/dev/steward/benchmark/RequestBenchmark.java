package dev.steward.benchmark;

import dev.steward.sql.TableName;
import dev.steward.testing.CountingRelay;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Counts and times the requests of work on many small tables, 50 ms from the server. It takes {@code [tables] [partitions]}. */
public final class RequestBenchmark {
    private static final Duration ROUND_TRIP = Duration.ofMillis(50);
    private static final int ROWS = 100;

    private RequestBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        int tables = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 300;
        int partitions = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3000;
        try (var bench = new Bench("-Xmx256m")) {
            try (var distant = new CountingRelay(bench.engine.settings(), ROUND_TRIP)) {
                tables(bench, distant, tables);
            }
            // The delay would hide a cost on the server that grows faster than the partitions do.
            try (var near = new CountingRelay(bench.engine.settings(), Duration.ZERO)) {
                partitions(bench, near, partitions / 10);
                partitions(bench, near, partitions);
            }
        }
    }

    private static void tables(Bench bench, CountingRelay relay, int count) throws IOException, InterruptedException {
        String repository = bench.folder.resolve("backups").toString();
        bench.run("CREATE DATABASE d");
        for (int n = 0; n < count; n++) {
            bench.run("""
     CREATE TABLE ? ENGINE = ReplacingMergeTree(_streamkap_ts_ms) ORDER BY id AS SELECT number AS id, toString(id) AS name,
     toInt64(5000 + id) AS _streamkap_ts_ms, toInt64(4000 + id) AS _streamkap_source_ts_ms FROM numbers(?)""", new TableName("d", "t" + n), ROWS);
        }
        var work = new Work(bench, relay, count, "table");
        work.measure("Back up with rows", "backup", "create", repository, "--database", "d", "--rows", "--name", "b");
        work.measure("Plan over equal tables", "restore", repository, "b", "--dry-run");
        work.measure("Check CDC tables", "ingest", "check");
        Function<String, String[]> increment = name ->
                new String[] {"backup", "create", repository, "--database", "d", "--incremental", "--name", name};
        work.measure("First incremental backup", increment.apply("i1"));
        work.measure("Increment with nothing changed", increment.apply("i2"));
        bench.run("DROP DATABASE d SYNC");
        work.measure("Restore with rows", "restore", repository, "b");
        bench.requireCount((long) count * ROWS, "merge('d', '')");
        bench.run("DROP DATABASE d SYNC");
    }

    private static void partitions(Bench bench, CountingRelay relay, int count)
            throws IOException, InterruptedException {
        String repository = bench.folder.resolve("partitions" + count).toString();
        bench.run("CREATE DATABASE d");
        bench.run("CREATE TABLE d.t (p UInt32, id UInt64) ENGINE = MergeTree PARTITION BY p ORDER BY id");
        for (int p = 0; p < count; p += 100) {
            bench.run(
                    "INSERT INTO d.t SELECT ? + intDiv(number, ?), number FROM numbers(?)",
                    p,
                    ROWS,
                    Math.min(100, count - p) * ROWS);
        }
        var work = new Work(bench, relay, count, "partition");
        work.measure("Back up", "backup", "create", repository, "--database", "d", "--rows", "--name", "b");
        work.measure("First incremental backup", "backup", "create", repository, "--database", "d", "--incremental");
        bench.run("DROP DATABASE d SYNC");
        work.measure("Restore", "restore", repository, "b");
        bench.requireCount((long) count * ROWS, "d.t");
        bench.run("DROP DATABASE d SYNC");
    }

    private record Work(Bench bench, CountingRelay relay, int count, String unit) {
        void measure(String what, String... command) throws IOException, InterruptedException {
            double seconds = bench.command(relay.settings(), Map.of(), List.of(command));
            CountingRelay.Counts counts = relay.take();
            Bench.report(
                    what + ", " + Amounts.count(count, unit),
                    seconds,
                    String.format(
                            Locale.ROOT,
                            "s, %.2f requests for each, on %d connections",
                            (double) counts.requests() / count,
                            counts.connections()));
        }
    }
}
