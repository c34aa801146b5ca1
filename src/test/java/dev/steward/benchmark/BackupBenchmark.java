package dev.steward.benchmark;

import dev.steward.text.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Backups and restores of many tables' statements. It takes {@code [tables] [runs]}. */
public final class BackupBenchmark {
    private static final String RESTORED = "system.tables WHERE database = 'd'";

    private BackupBenchmark() {}

    /** The floor is the bare statements on four connections, taken in turn with the commands. */
    public static void main(String[] arguments) throws Exception {
        int tables = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5;
        try (var bench = new Bench("-Xmx256m")) {
            String repository = bench.folder.resolve("backups").toString();
            double[][] seconds = new double[4][runs];
            for (int run = 0; run < runs; run++) {
                String name = "b" + run;
                seconds[0][run] = bench.createTables("d", tables);
                seconds[1][run] = bench.command("backup", "create", repository, "--database", "d", "--name", name);
                bench.run("DROP DATABASE d SYNC");
                seconds[2][run] = bench.command("restore", repository, name);
                bench.requireCount(tables, RESTORED);
                bench.run("DROP TABLE d.t7 SYNC");
                seconds[3][run] = bench.command("restore", repository, name, "--table", "d.t7");
                bench.requireCount(tables, RESTORED);
                bench.run("DROP DATABASE d SYNC");
            }
            double floor = Bench.median(seconds[0]);
            Bench.compare("Back up " + Amounts.count(tables, "table"), Bench.median(seconds[1]), floor);
            Bench.compare("Restore them", Bench.median(seconds[2]), floor);
            Bench.compare("Restore one of them", Bench.median(seconds[3]), floor);
            Bench.report("Verify the backup", bench.medianOfFive("backup", "verify", repository, "b0"), "s");
            Bench.report(
                    "List 1,000 backups",
                    bench.medianOfFive("backup", "list", copiesOf(Path.of(repository, "b0"))),
                    "s");
        }
    }

    private static String copiesOf(Path backup) throws IOException {
        Path many = backup.resolveSibling("many");
        for (int n = 0; n < 1000; n++) {
            Files.copy(
                    backup.resolve("backup_light_struct.json"),
                    Files.createDirectories(many.resolve("b" + n)).resolve("backup_light_struct.json"));
        }
        return many.toString();
    }
}
