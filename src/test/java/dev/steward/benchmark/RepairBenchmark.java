package dev.steward.benchmark;

import java.io.IOException;
import java.lang.management.ManagementFactory;

/** The repair of 0.1% of one of 24 partitions, against a restore of the table. Run it with {@code .ci/benchmark RepairBenchmark [rows] [runs]}. */
public record RepairBenchmark(Bench bench, long rows, int runs) {
    /** Runs Steward, and returns the seconds that it took. */
    private interface Timer {
        double time(String... arguments) throws IOException, InterruptedException;
    }

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 20_000_000;
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5;
        try (var bench = new Bench("-Xmx256m")) {
            new RepairBenchmark(bench, rows, runs).run();
        }
    }

    private void run() throws IOException, InterruptedException {
        RowBenchmark.createTable(bench, "PARTITION BY intDiv(id * 24, " + rows + ")", rows);
        bench.command("backup", "create", repository(), "--name", "b", "--database", "d", "--rows");
        double restore = compare("rows repair", bench::command);
        compare("rows repair, in a Steward that is running already", bench::inProcess);

        // Only fingerprints can show now that the other partitions are unchanged.
        bench.run("OPTIMIZE TABLE d.t FINAL");
        double[] repairs = new double[runs];
        for (int run = 0; run < runs; run++) {
            repairs[run] = repair(bench::command);
        }
        Bench.compare("rows repair, after all partitions have been merged", Bench.median(repairs), restore);
        Bench.report(
                "The machine's load in the last minute",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                "");
    }

    /** Returns the time of the restore. */
    private double compare(String what, Timer timer) throws IOException, InterruptedException {
        double[] restores = new double[runs];
        double[] repairs = new double[runs];
        for (int run = 0; run < runs; run++) {
            restores[run] = timer.time("restore", repository(), "b", "--table", "d.t", "--as", "d.copy");
            bench.requireCount(rows, "d.copy");
            bench.run("DROP TABLE d.copy SYNC");
            repairs[run] = repair(timer);
        }
        Bench.compare(what, Bench.median(repairs), Bench.median(restores));
        Bench.compare("    its first run", repairs[0], restores[0]);
        return Bench.median(restores);
    }

    /** The mutation renames the parts of all partitions. */
    private double repair(Timer timer) throws IOException, InterruptedException {
        bench.run("ALTER TABLE d.t DELETE WHERE intDiv(id * 24, " + rows
                + ") = 5 AND id % 1000 = 0 SETTINGS mutations_sync = 2");
        bench.awaitMerges();
        double seconds = timer.time("rows", "repair", repository(), "b", "d.t");
        bench.requireCount(rows, "d.t");
        return seconds;
    }

    private String repository() {
        return bench.folder.resolve("backups").toString();
    }
}
