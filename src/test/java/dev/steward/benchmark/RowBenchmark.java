package dev.steward.benchmark;

import dev.steward.sql.Sql;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Rows out and in, against curl with the same zstd {@code Native} stream. Run it with {@code .ci/benchmark RowBenchmark [rows] [runs]}.
 */
public final class RowBenchmark {
    private RowBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 20_000_000;
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        try (var bench = new Bench("-Xmx128m")) {
            createTable(bench, "", rows);
            Path stream = bench.folder.resolve("t.native.zst");
            Path repository = bench.folder.resolve("backups");
            double[][] seconds = new double[4][runs];
            for (int run = 0; run < runs; run++) {
                seconds[0][run] = bench.curl(
                        "SELECT * FROM d.t FORMAT Native",
                        "--header",
                        "Accept-Encoding: zstd",
                        "--output",
                        stream.toString());
                LocalFiles.deleteTree(repository);
                seconds[1][run] = bench.command(
                        "backup", "create", repository.toString(), "--name", "b", "--database", "d", "--rows");
                bench.run("CREATE TABLE d.copy AS d.t");
                seconds[2][run] = bench.curl(
                        "INSERT INTO d.copy FORMAT Native",
                        "--header",
                        "Content-Encoding: zstd",
                        "--request",
                        "POST",
                        "--upload-file",
                        stream.toString());
                bench.run("DROP TABLE d.copy SYNC");
                seconds[3][run] =
                        bench.command("restore", repository.toString(), "b", "--table", "d.t", "--as", "d.copy");
                bench.requireCount(rows, "d.copy");
                bench.run("DROP TABLE d.copy SYNC");
            }
            Bench.report(Amounts.count(rows, "row") + ", as a stream", Files.size(stream) / 1e6, "MB");
            Bench.compare("backup create --rows", Bench.median(seconds[1]), Bench.median(seconds[0]));
            Bench.compare("restore", Bench.median(seconds[3]), Bench.median(seconds[2]));
        }
    }

    static void createTable(Bench bench, String partitioning, long rows) {
        bench.run("CREATE DATABASE d");
        bench.run("CREATE TABLE d.t ENGINE = MergeTree ? ORDER BY id AS ?", Sql.of(partitioning), rows(0, rows));
        bench.awaitMerges();
    }

    static Sql rows(long first, long count) {
        return Sql.of("""
                SELECT number AS id, toDateTime('2026-01-01', 'UTC') + intDiv(number, 10) AS at, toUInt32(cityHash64(number) % 1000000) AS customer,
                    toLowCardinality(['view', 'cart', 'buy'][1 + number % 3]) AS kind, (cityHash64(number, 1) % 100000) / 100 AS amount,
                    concat('https://shop.example.com/catalogue/products/', toString(cityHash64(number, 2) % 100000), '?from=', hex(cityHash64(number, 3))) AS url
                FROM numbers(?, ?)""", first, count);
    }
}
