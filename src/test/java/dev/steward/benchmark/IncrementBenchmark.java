package dev.steward.benchmark;

import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.S3Server;
import dev.steward.testing.TestServers;
import dev.steward.text.Amounts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an increment costs after 1% more rows and a merge, beside the server's own increment and that of Altinity's clickhouse-backup.
 * Run it with {@code .ci/benchmark IncrementBenchmark [rows] [path of clickhouse-backup]}.
 */
public final class IncrementBenchmark {
    private final Bench bench;
    private final Session session;
    private final Optional<AltinityTool> altinity;
    private final String bucket;

    private IncrementBenchmark(Bench bench, Optional<Path> altinity) {
        this.bench = bench;
        this.altinity = altinity.map(program -> new AltinityTool(bench, program));
        session = bench.server.session(Job.unwatched()).patiently();
        bucket = altinity.isPresent() ? S3Server.newBucket() : "";
    }

    public static void main(String[] arguments) throws Exception {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 3_000_000;
        try (var bench = new Bench("")) {
            var benchmark = new IncrementBenchmark(
                    bench, Stream.of(arguments).skip(1).findFirst().map(Path::of));

            benchmark.measure("tenants", "(tenant, time)", rows);
            benchmark.measure("ids", "id", rows);
        }
    }

    private void measure(String database, String key, long rows) throws IOException, InterruptedException {
        var table = new TableName(database, "t");
        Path repository = bench.folder.resolve(database);
        System.out.println("ORDER BY " + key + ", " + Amounts.count(rows, "row"));
        bench.run("CREATE DATABASE ?", Sql.name(database));
        bench.run(
                "CREATE TABLE ? (id UInt64, tenant UInt32, time DateTime, amount Float64, url String) ENGINE = MergeTree ORDER BY ?",
                table,
                Sql.of(key));
        append(table, 0, rows);
        String creating = "backup create " + repository + " --no-globals --database " + database;
        steward("Steward, plain backup", repository, creating + " --rows --name plain");
        long full = steward("Steward, first increment", repository, creating + " --incremental --name first");
        long nativeFull = serverBackup(database, "full", Sql.of(""));
        long altinityFull = altinityBackup(database, "full", "");

        append(table, rows, rows / 100);
        share(
                "Steward, after the merge",
                steward("Steward, next increment", repository, creating + " --incremental --name merged"),
                full);
        share(
                "BACKUP with base_backup",
                serverBackup(
                        database, "merged", Sql.of(" SETTINGS base_backup = Disk('backups', ?)", database + "_full")),
                nativeFull);
        if (altinity.isPresent()) {
            share("clickhouse-backup --diff-from-remote", altinityBackup(database, "merged", "full"), altinityFull);
        }
        share(
                "Steward, with nothing changed",
                steward("Steward, idle increment", repository, creating + " --incremental --name idle"),
                full);

        for (String name : List.of("plain", "idle")) {
            steward(
                    "Restore of " + name,
                    repository,
                    "restore " + repository + " " + name + " --table " + table + " --as " + database + ".copy");
            bench.requireCount(name.equals("plain") ? rows : rows + rows / 100, database + ".copy");
            bench.run("DROP TABLE ? SYNC", new TableName(database, "copy"));
        }
    }

    /** A thousand tenants share ten rows a second. */
    private void append(TableName table, long from, long rows) {
        bench.run("""
        INSERT INTO ? SELECT number, cityHash64(number) % 1000, toDateTime('2026-01-01', 'UTC') + intDiv(number, 10), (cityHash64(number, 1) % 100000) / 100,
            concat('https://shop.example.com/products/', toString(cityHash64(number, 2) % 100000), '/', hex(cityHash64(number, 3)))
        FROM numbers(?, ?)""", table, from, rows);
        bench.run("OPTIMIZE TABLE ? FINAL", table);
    }

    /** Runs a command in this process, and returns by how much the repository has grown. */
    private long steward(String what, Path repository, String command) {
        long before = Bench.sizeOf(
                new FolderStorage(bench.folder), repository.getFileName().toString());
        Instant start = session.now();
        var environment = new HashMap<>(TestServers.environment(bench.folder.resolve("home")));
        environment.put("STEWARD_PASSWORD", bench.engine.settings().password().reveal());
        var messages = new StringWriter();
        var terminal = new Terminal(
                new BufferedReader(Reader.nullReader()), new PrintWriter(messages), new PrintWriter(messages), false);
        int exitCode = new Cli(bench.workbench(), environment, terminal, (destination, access) -> {})
                .run((command + " --yes --uri " + TestServers.uriOf(bench.engine.settings())).split(" ", -1));
        Bench.require(exitCode, 0, "The exit code of " + command + ", which said: " + messages);
        double seconds = Duration.between(start, session.now()).toMillis() / 1e3;
        bench.run("SYSTEM FLUSH LOGS");
        long micros = session.number(Sql.of(
                "SELECT toInt64(sum(ProfileEvents['UserTimeMicroseconds'] + ProfileEvents['SystemTimeMicroseconds'])) AS n FROM system.query_log WHERE query_start_time_microseconds >= ?",
                start));
        long added = Bench.sizeOf(
                        new FolderStorage(bench.folder),
                        repository.getFileName().toString())
                - before;
        Bench.report(
                what,
                micros / 1e6,
                String.format(
                        Locale.ROOT,
                        "s of the server's CPU, %.1f s in all, %s written",
                        seconds,
                        Amounts.bytes(added)));
        return added;
    }

    private long serverBackup(String database, String name, Sql settings) {
        session.ask(
                Sql.of("BACKUP DATABASE ? TO Disk('backups', ?)?", Sql.name(database), database + "_" + name, settings),
                row -> true);
        return Bench.sizeOf(new FolderStorage(bench.folder.resolve("engine/backups")), database + "_" + name);
    }

    /** Returns the size of what the tool has uploaded, or 0 without the tool. */
    private long altinityBackup(String database, String name, String base) throws IOException, InterruptedException {
        if (altinity.isEmpty()) {
            return 0;
        }
        var backup = new BackupTool.Saved(bucket, database, name, database, BackupTool.Content.INCREMENT, base);
        long before = backup.bytesInRepository();
        altinity.orElseThrow().backUp(backup);
        return backup.bytesInRepository() - before;
    }

    private static void share(String what, long bytes, long full) {
        Bench.report(what, 100.0 * bytes / full, "% of " + Amounts.bytes(full) + ": " + Amounts.bytes(bytes));
    }
}
