package dev.steward.benchmark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.testing.Samples;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code ingest check} against the bare queries, sent by curl. One row in twenty is a later version; of those, one in ten is a
 * delete and one in a hundred is in another partition. Run it with {@code .ci/benchmark IngestBenchmark [rows] [runs] [confirm]}.
 */
public final class IngestBenchmark {

    private static final String KEYS = "SELECT count(), uniqExact(id) FROM d.t";

    /** The same four figures as the command's. It may spill, so that it fits a workstation. */
    private static final String ALL_FIGURES = """
            SELECT sum(n), count(), countIf(spans), countIf(deleted)
            FROM (SELECT count() AS n, min(_partition_id) != max(_partition_id) AS spans, argMax(_streamkap_deleted, _streamkap_ts_ms) AS deleted FROM d.t GROUP BY id)
            SETTINGS max_bytes_before_external_group_by = 6000000000""";

    private IngestBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 100_000_000;
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        try (var bench = new Bench("-Xmx128m")) {
            bench.run("CREATE DATABASE d");
            bench.run("""
                    CREATE TABLE d.t (id UInt64, shard UInt8, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Int64, _streamkap_deleted UInt8)
                    ENGINE = ReplacingMergeTree(_streamkap_ts_ms, _streamkap_deleted) PARTITION BY shard ORDER BY id
                    SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1""");
            String insert =
                    "INSERT INTO d.t SETTINGS optimize_on_insert = 0, min_insert_block_size_rows = 16000000, min_insert_block_size_bytes = 0 SELECT ";
            bench.run(
                    insert + "number, number % 4, 1700000000000 + number AS at, at - 500, 0 FROM numbers(?)",
                    rows - rows / 20);
            bench.run(
                    insert
                            + "19 * number AS id, (id + (number % 100 = 1)) % 4, 1800000000000 + number AS at, at - 500, number % 10 = 0 FROM numbers(?)",
                    rows / 20);
            Path answer = bench.folder.resolve("answer.tsv");
            double[][] seconds = new double[2][runs];
            for (int run = 0; run < runs; run++) {
                seconds[0][run] = bench.curl(KEYS, "--output", answer.toString());
                seconds[1][run] = bench.command("ingest", "check", "d.t", "--json");
            }
            Bench.compare(
                    "Check " + Amounts.count(rows, "row") + ", to its own statements",
                    Bench.median(seconds[1]),
                    onTheServer(bench) / runs);
            Bench.compare("The same, to count and uniqExact alone", Bench.median(seconds[1]), Bench.median(seconds[0]));
            if (List.of(arguments).contains("confirm")) {
                confirm(bench, answer, Bench.median(seconds[1]));
            }
        }
    }

    /** Holds the command's figures to those of one plain GROUP BY, which takes minutes. */
    private static void confirm(Bench bench, Path answer, double seconds) throws IOException, InterruptedException {
        double allFigures = bench.curl(ALL_FIGURES, "--output", answer.toString());
        JsonNode found = Samples.json(Files.readString(bench.output())).get(0);
        String figures = Stream.of("rows", "keys", "cross_partition_keys", "tombstones")
                .map(field -> found.get(field).asText())
                .collect(joining("\t"));
        if (!figures.equals(Files.readString(answer).strip())) {
            throw new IllegalStateException(
                    "The command counted " + figures + ", and the server " + Files.readString(answer));
        }
        Bench.compare("The same, to one GROUP BY for all its figures", seconds, allFigures);
    }

    /** In seconds, during which any of the command's scans ran. */
    private static double onTheServer(Bench bench) {
        bench.run("SYSTEM FLUSH LOGS");
        Sql busy = Sql.of("""
                SELECT intervalLengthSum(toUnixTimestamp64Milli(query_start_time_microseconds), toUnixTimestamp64Milli(event_time_microseconds)) AS millis
                FROM system.query_log
                WHERE type = 'QueryFinish' AND query_kind = 'Select' AND has(tables, 'd.t') AND startsWith(http_user_agent, 'steward/')""");
        return bench.server
                .session(Job.unwatched())
                .list(busy, row -> row.number("millis") / 1e3)
                .get(0);
    }
}
