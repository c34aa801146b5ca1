package dev.steward.benchmark;

import dev.steward.benchmark.BackupTool.Content;
import dev.steward.benchmark.BackupTool.Saved;
import dev.steward.testing.S3Server;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Races Steward, ch-backup, Altinity's clickhouse-backup and the server's own BACKUP on the same data and the same MinIO. It takes
 * {@code CH_BACKUP CLICKHOUSE_BACKUP [tables] [rows] [runs]}, of which the first two are the paths of those programs.
 */
public final class PeerBenchmark {
    private final Bench bench;
    private final BackupTool steward;
    private final BackupTool chBackup;
    private final List<BackupTool> tools;
    private final int runs;
    private final String bucket;

    /** For each kind of work, each tool's figures. */
    private final Map<String, Map<BackupTool, List<Double>>> figures = new LinkedHashMap<>();

    private PeerBenchmark(Bench bench, String bucket, Path chBackupProgram, Path altinityProgram, int runs) {
        this.bench = bench;
        this.bucket = bucket;
        this.runs = runs;
        steward = new StewardTool(bench);
        chBackup = new ChBackupTool(bench, chBackupProgram);
        tools = List.of(steward, chBackup, new AltinityTool(bench, altinityProgram), new ServerTool(bench));
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length < 2 || System.getenv("STEWARD_TEST_MINIO") == null) {
            throw new IllegalArgumentException(
                    "Give the paths of ch-backup and clickhouse-backup, and set STEWARD_TEST_MINIO to the path of minio.");
        }
        String bucket = S3Server.newBucket();
        try (var bench = new Bench("", folder -> ServerTool.startOn(bucket, folder))) {
            var race = new PeerBenchmark(
                    bench,
                    bucket,
                    Path.of(arguments[0]),
                    Path.of(arguments[1]),
                    arguments.length > 4 ? Integer.parseInt(arguments[4]) : 3);
            race.schema(arguments.length > 2 ? Integer.parseInt(arguments[2]) : 1000);
            race.rows(arguments.length > 3 ? Long.parseLong(arguments[3]) : 5_000_000);
        }
    }

    private void schema(int tables) throws IOException, InterruptedException {
        String restored = "system.tables WHERE database = 's'";
        bench.createTables("s", tables);
        for (int run = 0; run < runs; run++) {
            for (BackupTool tool : tools) {
                Saved backup = saved(tool, "s", Content.SCHEMA, run);
                backUp("Back up " + Amounts.count(tables, "statement"), tool, backup);
                bench.run("DROP DATABASE s SYNC");
                note("Restore them, s", tool, tool.restore(backup, ""));
                bench.requireCount(tables, restored);
                bench.run("DROP TABLE s.t0 SYNC");
                note("Restore one of them, s", tool, tool.restore(backup, "t0"));
                bench.requireCount(tables, restored);
            }
        }
        bench.run("DROP DATABASE s SYNC");
        print();
    }

    /** The restores come last, so that all tools back up the same parts. */
    private void rows(long rows) throws IOException, InterruptedException {
        RowBenchmark.createTable(bench, "", rows);
        for (int run = 0; run < runs; run++) {
            for (BackupTool tool : tools) {
                backUp("Back up " + Amounts.count(rows, "row"), tool, saved(tool, "d", Content.ROWS, run));
            }
        }
        for (int run = 0; run <= runs; run++) {
            if (run > 0) {
                bench.run("INSERT INTO d.t ?", RowBenchmark.rows(rows + (run - 1) * (rows / 100), rows / 100));
                bench.run("OPTIMIZE TABLE d.t FINAL");
            }
            for (BackupTool tool : tools) {
                backUp(
                        run == 0 ? "The first backup of a chain" : "An increment after a merge",
                        tool,
                        saved(tool, "d", Content.INCREMENT, run));
            }
        }
        for (int run = 0; run < runs; run++) {
            for (BackupTool tool : tools) {
                note("Restore the rows, s", tool, restoreRows(tool, tool, run, rows));
            }
            String ofParts = "Restore ch-backup's parts, s";
            note(ofParts, steward, restoreRows(steward, chBackup, run, rows));
            note(ofParts, chBackup, restoreRows(chBackup, chBackup, run, rows));
        }
        print();
    }

    private double restoreRows(BackupTool tool, BackupTool writer, int run, long rows)
            throws IOException, InterruptedException {
        bench.run("DROP DATABASE d SYNC");
        double seconds = tool.restore(saved(writer, "d", Content.ROWS, run), "");
        bench.requireCount(rows, "d.t");
        return seconds;
    }

    /** Only increments share a repository, so that no other backup can reuse anything. */
    private Saved saved(BackupTool tool, String database, Content content, int run) {
        boolean chained = content == Content.INCREMENT;
        return new Saved(
                bucket,
                tool.name() + "-" + content + (chained ? "" : run),
                "b" + run,
                database,
                content,
                chained && run > 0 ? "b" + (run - 1) : "");
    }

    private void backUp(String what, BackupTool tool, Saved backup) throws IOException, InterruptedException {
        long before = backup.bytesInRepository();
        note(what + ", s", tool, tool.backUp(backup));
        note(what + ", MB", tool, (backup.bytesInRepository() - before) / 1e6);
    }

    private void note(String what, BackupTool tool, double figure) {
        figures.computeIfAbsent(what, first -> new LinkedHashMap<>())
                .computeIfAbsent(tool, first -> new ArrayList<>())
                .add(figure);
    }

    /** Each median, and in brackets Steward's as a share of it. */
    private void print() {
        figures.forEach((what, byTool) -> {
            System.out.printf("%-36s", what);
            double own = medianOf(byTool.get(steward));
            byTool.forEach((tool, all) -> System.out.printf(
                    Locale.ROOT, "  %s %.2f (%.2f)", tool.name(), medianOf(all), own / medianOf(all)));
            System.out.println();
        });
        figures.clear();
    }

    private static double medianOf(List<Double> all) {
        return Bench.median(all.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
