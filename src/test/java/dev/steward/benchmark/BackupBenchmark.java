package dev.steward.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Schema backups and restores of many tables, and a repository of many backups. Run it with {@code .ci/benchmark BackupBenchmark}. */
public final class BackupBenchmark {
    private BackupBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (var bench = new Bench("-Xmx256m")) {
            String repository = bench.folder.resolve("backups").toString();
            bench.command("backup", "generate-key", bench.folder.resolve("key").toString());
            Bench.report("connection test", bench.medianOfFive("connection", "test"), "s");
            bench.createTables("d1000", 1000);
            backUp(bench, repository, "d1000");
            restore(bench, repository);
            if (!List.of(arguments).contains("short")) {
                bench.createTables("d10000", 10_000);
                backUp(bench, repository, "d10000");
                list(bench, repository);
            }
        }
    }

    private static void backUp(Bench bench, String repository, String database)
            throws IOException, InterruptedException {
        String key = bench.folder.resolve("key").toString();
        Bench.report(
                "backup create, " + database,
                bench.medianOfFive(run -> List.of(
                        "backup", "create", repository, "--database", database, "--name", database + "-" + run)),
                "s");
        Bench.report(
                "  encrypted",
                bench.medianOfFive(run -> List.of(
                        "backup",
                        "create",
                        repository,
                        "--database",
                        database,
                        "--name",
                        database + "-e" + run,
                        "--key-file",
                        key)),
                "s");
        Bench.report("  backup verify", bench.medianOfFive("backup", "verify", repository, database + "-0"), "s");
        Bench.report(
                "  restore --dry-run",
                bench.command(
                        "restore", repository, database + "-0", "--map-database", database + ":planned", "--dry-run"),
                "s");
    }

    /** The floor is the bare statements on four connections, taken in turn with the restores. */
    private static void restore(Bench bench, String repository) throws IOException, InterruptedException {
        double[][] seconds = new double[3][5];
        for (int run = 0; run < 5; run++) {
            seconds[0][run] = bench.createTables("copy", 1000);
            bench.run("DROP DATABASE copy SYNC");
            seconds[1][run] = bench.command(
                    "restore", repository, "d1000-0", "--database", "d1000", "--map-database", "d1000:copy");
            bench.run("DROP DATABASE copy SYNC");
            bench.run("DROP TABLE d1000.t7 SYNC");
            seconds[2][run] = bench.command("restore", repository, "d1000-0", "--table", "d1000.t7");
        }
        Bench.compare("restore, 1000 tables", Bench.median(seconds[1]), Bench.median(seconds[0]));
        Bench.compare("restore, one of them", Bench.median(seconds[2]), Bench.median(seconds[0]));
    }

    private static void list(Bench bench, String repository) throws IOException, InterruptedException {
        Path many = bench.folder.resolve("many");
        for (int n = 0; n < 1000; n++) {
            Files.copy(
                    Path.of(repository, "d1000-0", "backup_light_struct.json"),
                    Files.createDirectories(many.resolve("b" + n)).resolve("backup_light_struct.json"));
        }
        Bench.report("backup list, 1000 backups", bench.medianOfFive("backup", "list", many.toString()), "s");
    }
}
