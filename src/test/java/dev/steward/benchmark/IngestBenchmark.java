package dev.steward.benchmark;

import dev.steward.testing.Scratch;
import java.nio.file.Path;

/**
 * {@code ingest check} against the bare queries, sent by curl. One row in twenty is a later version; of those, one in ten is a
 * delete and one in a hundred is in another partition. Run it with {@code .ci/benchmark IngestBenchmark [rows] [runs]}.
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
            Bench.compare("The same, to one GROUP BY for all its figures", Bench.median(seconds[1]), allFigures);
            Bench.report("ingest list", bench.command("ingest", "list"), "s");
        }
    }

    /** In seconds, during which any of the command's scans ran. */
    private static double onTheServer(Bench bench) {
        bench.run("SYSTEM FLUSH LOGS");
        return Double.parseDouble(Scratch.columnOn(
                        bench.server,
                        "SELECT intervalLengthSum(toFloat64(query_start_time_microseconds), toFloat64(event_time_microseconds)) AS v FROM system.query_log WHERE type = 'QueryFinish' AND query_kind = 'Select' AND has(tables, 'd.t') AND startsWith(query_id, 'steward-')")
                .get(0));
    }
}
