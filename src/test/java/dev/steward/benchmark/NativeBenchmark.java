package dev.steward.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.S3Storage;
import dev.steward.storage.Storage;
import dev.steward.testing.CountingStorage;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.S3Server;
import dev.steward.workbench.Workbench;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** What it costs to read ClickHouse's own backups. Run it with {@code .ci/benchmark NativeBenchmark [rows]}. */
public final class NativeBenchmark {
    private static final int TABLES = 10_000;
    private static final int FILES_PER_TABLE = 99;
    private static final TableName TABLE = new TableName("d", "t");

    private NativeBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 8_000_000;
        try (var bench = new Bench("-Xmx512m")) {
            Path disk = NativeFiles.diskOf(bench.server);
            writeLargeZip(disk.resolve("large.zip"));
            Bench.report(
                    "backup show, 10,000 tables and 1,000,000 files in a zip, 512 MB heap",
                    bench.command("backup", "show", disk.toString(), "large.zip"),
                    "s");
            Bench.require(
                    Files.readAllLines(bench.output()).stream()
                            .filter(line -> line.contains("9 parts"))
                            .count(),
                    TABLES,
                    "listed tables");

            writeLargeTar(disk.resolve("large.tar.zst"));
            Bench.report(
                    "backup verify, 10,000 tables and 1,000,000 files in a tar.zst, 512 MB heap",
                    bench.command("backup", "verify", disk.toString(), "large.tar.zst"),
                    "s");
            bench.run("CREATE DATABASE d");
            for (String table : List.of("t", "other")) {
                bench.run(
                        "CREATE TABLE d.? ENGINE = MergeTree PARTITION BY intDiv(id * 40, ?) ORDER BY id AS SELECT number AS id, rand64() AS a, rand64(1) AS b FROM numbers(?)",
                        Sql.name(table),
                        rows,
                        rows);
            }
            bench.awaitMerges();
            for (String name : List.of("folder", "plain.tar", "packed.tar.zst")) {
                bench.run("BACKUP DATABASE d TO Disk('backups', ?)", name);
            }
            var bucket = new S3Storage("s3://" + S3Server.newBucket(), S3Server.settings(), Map.of());
            try (var zip = new ZipOutputStream(Files.newOutputStream(disk.resolve("packed.zip")))) {
                zip.setLevel(1);
                for (String key : new FolderStorage(disk).keys("folder")) {
                    zip.putNextEntry(new ZipEntry(key.substring("folder/".length())));
                    Files.copy(disk.resolve(key), zip);
                    bucket.write(key, out -> Files.copy(disk.resolve(key), out));
                }
            }
            Bench.report("the index", Files.size(disk.resolve("folder/.backup")) / 1e6, "MB");
            Bench.report("packed.tar.zst", Files.size(disk.resolve("packed.tar.zst")) / 1e6, "MB");
            for (String name : List.of("folder", "packed.zip", "plain.tar", "packed.tar.zst")) {
                restoreOneTable(bench, new FolderStorage(disk), name, name, rows);
            }
            restoreOneTable(bench, bucket, "folder", "S3", rows);

            // Two partitions of many parts, so that loading them side by side would unpack one of them whole.
            bench.run(
                    "CREATE OR REPLACE TABLE d.t (id UInt64, a UInt64, b UInt64) ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id");
            bench.run("SYSTEM STOP MERGES d.t");
            bench.run("INSERT INTO d.t SELECT number, rand64(), rand64(1) FROM numbers(?)", 10 * rows);
            bench.run("BACKUP TABLE d.t TO Disk('backups', 'big.tar.zst')");
            Bench.report("big.tar.zst", Files.size(disk.resolve("big.tar.zst")) / 1e6, "MB");
            restoreOneTable(bench, new FolderStorage(disk), "big.tar.zst", "big.tar.zst", 10 * rows);
        }
    }

    private static void restoreOneTable(Bench bench, Storage storage, String name, String label, long rows) {
        bench.run("DROP TABLE d.t SYNC");
        var counted = new CountingStorage(storage);
        Workbench workbench = bench.workbench();
        var done = new AtomicBoolean();
        CompletableFuture<Long> peak = CompletableFuture.supplyAsync(
                () -> peakSizeOf(workbench.scratch().folder(), done));
        long start = System.nanoTime();
        Backup backup = new Repository(counted, null, false).open(name);
        Plan plan = Restorer.plan(
                new RestoreRequest(backup, Set.of(ObjectId.of(TABLE))),
                workbench.journal(),
                workbench.scratch(),
                bench.server,
                Job.unwatched());
        workbench.plans().apply(plan, bench.server, Job.unwatched());
        double seconds = (System.nanoTime() - start) / 1e9;
        done.set(true);
        bench.requireCount(rows, "d.t");
        List<DataPart> parts = backup.dataOf(TABLE).parts();
        Bench.report(label + ": restore of one table", seconds, "s");
        Bench.report(
                label + ": the table, in " + parts.size() + " parts",
                parts.stream().mapToLong(DataPart::bytes).sum() / 1e6,
                "MB");
        Bench.report(
                label + ": its largest part",
                parts.stream().mapToLong(DataPart::bytes).max().orElse(0) / 1e6,
                "MB");
        Bench.report(label + ": read", counted.bytesRead() / 1e6, "MB");
        Bench.report(label + ": most scratch space", peak.join() / 1e6, "MB");
    }

    private static long peakSizeOf(Path folder, AtomicBoolean done) {
        long peak = 0;
        while (!done.get()) {
            peak = Math.max(peak, sizeOf(folder.toFile()));
            Job.unwatched().pause();
        }
        return peak;
    }

    /** Files come and go meanwhile, which {@link File} takes without an exception. */
    private static long sizeOf(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Stream.of(inside).mapToLong(NativeBenchmark::sizeOf).sum();
    }

    /** A zip is the worst case, because its directory is in memory beside the index. No two files are equal. */
    private static void writeLargeZip(Path file) throws IOException {
        Path index = Files.createDirectories(file.getParent()).resolve("index");
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            zip.setLevel(0);
            try (var entries = Files.newBufferedWriter(index)) {
                entries.write(NativeFiles.heading());
                for (int table = 0; table < TABLES; table++) {
                    String name = "warehouse/events_of_customer_" + table;
                    add(
                            "metadata/" + name + ".sql",
                            "CREATE TABLE " + name.replace('/', '.') + " (`id` UInt64) ENGINE = MergeTree ORDER BY id",
                            zip,
                            entries);
                    for (int at = 0; at < FILES_PER_TABLE; at++) {
                        add(
                                "data/" + name + "/202601_" + at / 11 + "_" + at / 11 + "_0/column_" + at % 11 + ".bin",
                                table + " " + at,
                                zip,
                                entries);
                    }
                }
                entries.write("</contents></config>");
            }
            zip.putNextEntry(new ZipEntry(".backup"));
            Files.copy(index, zip);
        }
    }

    /** Its tables are TinyLog tables, because verify would ask a part for its list of checksums. */
    private static void writeLargeTar(Path file) throws IOException {
        Path index = file.resolveSibling("index");
        try (var tar = new TarArchiveOutputStream(new ZstdOutputStreamNoFinalizer(Files.newOutputStream(file)))) {
            try (var entries = Files.newBufferedWriter(index)) {
                entries.write(NativeFiles.heading());
                for (int table = 0; table < TABLES; table++) {
                    String name = "warehouse/events_of_customer_" + table;
                    add(
                            "metadata/" + name + ".sql",
                            "CREATE TABLE " + name.replace('/', '.') + " (`id` UInt64) ENGINE = TinyLog",
                            tar,
                            entries);
                    for (int at = 0; at < FILES_PER_TABLE; at++) {
                        add(
                                "data/" + name + (at == 0 ? "/sizes.json" : "/column_of_the_table_" + at + ".bin"),
                                "the rows of " + table + " " + at,
                                tar,
                                entries);
                    }
                }
                entries.write("</contents></config>");
            }
            tar.putArchiveEntry(new TarArchiveEntry(index, ".backup"));
            Files.copy(index, tar);
            tar.closeArchiveEntry();
        }
    }

    private static void add(String name, String content, TarArchiveOutputStream tar, Writer entries)
            throws IOException {
        var member = new TarArchiveEntry(name);
        member.setSize(content.length());
        tar.putArchiveEntry(member);
        tar.write(content.getBytes(UTF_8));
        tar.closeArchiveEntry();
        entries.write(NativeFiles.entry(name, content.getBytes(UTF_8), ""));
    }

    private static void add(String name, String content, ZipOutputStream zip, Writer entries) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(content.getBytes(UTF_8));
        entries.write(NativeFiles.entry(name, content.getBytes(UTF_8), ""));
    }
}
