package dev.steward.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Schema backups of many tables, and a repository of many backups. Run it with {@code .ci/benchmark BackupBenchmark}. */
public final class BackupBenchmark {
    private BackupBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (var bench = new Bench("-Xmx256m")) {
            String repository = bench.folder.resolve("backups").toString();
            String key = bench.folder.resolve("key").toString();
            bench.command("backup", "generate-key", key);
            Bench.report("connection test", bench.medianOfFive("connection", "test"), "s");
            for (int tables : List.of(1000, 10_000)) {
                String database = "d" + tables;
                bench.createTables(database, tables);
                Bench.report(
                        "backup create, " + tables + " tables",
                        bench.medianOfFive(run -> List.of(
                                "backup",
                                "create",
                                repository,
                                "--database",
                                database,
                                "--name",
                                database + "-" + run)),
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
                Bench.report(
                        "  backup verify", bench.medianOfFive("backup", "verify", repository, database + "-0"), "s");
            }
            Bench.report(
                    "restore, 1000 tables",
                    bench.medianOfFive(run -> List.of(
                            "restore",
                            repository,
                            "d1000-0",
                            "--database",
                            "d1000",
                            "--map-database",
                            "d1000:copy" + run)),
                    "s");
            Bench.report(
                    "restore, one of them",
                    bench.medianOfFive(run -> List.of(
                            "restore", repository, "d1000-0", "--table", "d1000.t7", "--as", "d1000.again" + run)),
                    "s");
            for (int tables : List.of(1000, 10_000)) {
                Bench.report(
                        "restore --dry-run, " + tables + " tables",
                        bench.command(
                                "restore",
                                repository,
                                "d" + tables + "-0",
                                "--map-database",
                                "d" + tables + ":planned",
                                "--dry-run"),
                        "s");
            }
            Path many = bench.folder.resolve("many");
            for (int n = 0; n < 1000; n++) {
                Files.copy(
                        Path.of(repository, "d1000-0", "backup_light_struct.json"),
                        Files.createDirectories(many.resolve("b" + n)).resolve("backup_light_struct.json"));
            }
            Bench.report("backup list, 1000 backups", bench.medianOfFive("backup", "list", many.toString()), "s");
        }
    }
}
