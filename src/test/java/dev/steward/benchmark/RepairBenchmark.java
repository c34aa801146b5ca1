package dev.steward.benchmark;

import java.util.List;

/** The repair of 0.1% of one of 24 partitions, against a restore of the table. Run it with {@code .ci/benchmark RepairBenchmark [rows] [runs]}. */
public final class RepairBenchmark {
    private RepairBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 20_000_000;
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        try (var bench = new Bench("-Xmx256m")) {
            RowBenchmark.createTable(bench, "PARTITION BY intDiv(id * 24, " + rows + ")", rows);
            String repository = bench.folder.resolve("backups").toString();
            bench.command("backup", "create", repository, "--name", "b", "--database", "d", "--rows");
            double[][] seconds = new double[3][runs];
            for (int run = 0; run < runs; run++) {
                seconds[0][run] = bench.command("restore", repository, "b", "--table", "d.t", "--as", "d.copy");
                bench.run("DROP TABLE d.copy SYNC");
            }
            // The second statement renames the parts of all partitions, so that only fingerprints show them to be
            // unchanged.
            List<String> accidents = List.of(
                    "IN PARTITION 5 WHERE id % 1000 = 0", "WHERE intDiv(id * 24, " + rows + ") = 5 AND id % 1000 = 0");
            for (int accident = 0; accident < accidents.size(); accident++) {
                for (int run = 0; run < runs; run++) {
                    bench.run("ALTER TABLE d.t DELETE " + accidents.get(accident) + " SETTINGS mutations_sync = 2");
                    bench.awaitMerges();
                    seconds[1 + accident][run] = bench.command("rows", "repair", repository, "b", "d.t");
                    bench.requireCount(rows, "d.t");
                }
            }
            Bench.compare(
                    "rows repair, after a DELETE in one partition", Bench.median(seconds[1]), Bench.median(seconds[0]));
            Bench.compare(
                    "rows repair, after a DELETE on the whole table",
                    Bench.median(seconds[2]),
                    Bench.median(seconds[0]));
        }
    }
}
