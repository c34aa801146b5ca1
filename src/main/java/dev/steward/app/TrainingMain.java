package dev.steward.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Repository;
import dev.steward.archive.TableEntry;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads what most runs need, for the launcher to save as a class archive, which halves the time that a command takes to
 * start. It prints the {@link LambdaList} for that archive. It works in a folder of its own, and reaches no server.
 */
public final class TrainingMain {
    private static final Pattern WANTED = Pattern.compile(
            "(dev/steward|picocli|com/clickhouse/(client/api|data|logging)|org/apache/hc/\\w+/(http|io|util|pool|net|ssl|concurrent)|org/slf4j|com/google/common/collect|atlantafx|org/kordamp|com/fasterxml/jackson/(core|databind/(node|util))|com/github/luben|org/apache/commons/(compress/archivers/tar|io/(input|output|build))|javafx|com/sun/(javafx|glass|prism)|org/fxmisc|org/reactfx)/.*\\.class");

    /** The sample backup is encrypted, as real ones are. */
    private static final String KEY = "k".repeat(32);

    private TrainingMain() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        for (Path file : Stream.concat(Stream.of(jar), LocalFiles.list(jar.resolveSibling("lib"), ".jar").stream())
                .toList()) {
            try (var classes = new ZipFile(file.toFile())) {
                classes.stream()
                        .map(ZipEntry::getName)
                        .filter(WANTED.asMatchPredicate())
                        .forEach(TrainingMain::load);
            }
        }
        printLambdasIn(jar);
        Path home = Files.createTempDirectory("steward-training");
        try {
            hangUpOnACommand(home);
            TrainingBucket.visit(home);
            String repository = writeBackup(home.resolve("backups"));
            run(home, "backup", "verify", repository, "b");
            run(home, "backup", "sql", repository, "b", "--map-database", "d:e");
            run(home, "backup", "delete", repository, "b", "--yes");
        } finally {
            LocalFiles.deleteTree(home);
        }
        System.exit(0);
    }

    private static void printLambdasIn(Path jar) throws IOException {
        var out = new PrintWriter(System.out, false, UTF_8);
        try (var classes = new ZipFile(jar.toFile())) {
            for (ZipEntry file : Collections.list(classes.entries())) {
                if (file.getName().endsWith(".class")) {
                    LambdaList.of(classes.getInputStream(file)).forEach(out::println);
                }
            }
        }
        out.flush();
    }

    /** Runs a command against a local socket that hangs up, which loads the HTTP client. */
    private static void hangUpOnACommand(Path home) throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<Integer> command = CompletableFuture.supplyAsync(
                    () -> run(home, "--uri", "http://localhost:" + socket.getLocalPort(), "locks", "list"));
            socket.setSoTimeout(30_000);
            socket.accept().close();
            command.join();
        }
    }

    private static String writeBackup(Path folder) {
        Instant now = Instant.now();
        Repository repository = Repository.at(folder, new BackupKey(new Secret(KEY), BackupKey.USUAL_CHUNK));
        BackupWriter writer = repository.begin(
                new NewBackup("b", now, BackupInfo.Origin.ofSteward("", ""), true, "", "", List.of("d"), false, 0));
        var table = new TableEntry(new TableName("d", "t"), "MergeTree", null);
        writer.start();
        writer.add(
                new DatabaseEntry("d", "Atomic", null, null, new TreeMap<>(Map.of("t", table))),
                new Definition(ObjectKind.DATABASE, List.of("d"), null, " ENGINE = Atomic"),
                Map.of(
                        "t",
                        new Definition(
                                ObjectKind.TABLE, List.of("t"), null, " (n UInt8) ENGINE = MergeTree ORDER BY n")),
                Job.unwatched());
        writer.finish(now, Coverage.UNKNOWN, Job.unwatched());
        return repository.location();
    }

    private static int run(Path home, String... arguments) {
        var silence = new PrintWriter(Writer.nullWriter());
        Map<String, String> environment = Map.of("STEWARD_HOME", home.toString(), RepositoryConfig.KEY_VARIABLE, KEY);
        return new Cli(
                        Wiring.workbench(environment, Clock.systemUTC()),
                        environment,
                        new Terminal(new BufferedReader(Reader.nullReader()), silence, silence, false),
                        (destination, access) -> {})
                .run(arguments);
    }

    private static void load(String file) {
        try {
            Class.forName(
                    file.replace('/', '.').replaceFirst("\\.class$", ""), false, TrainingMain.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError optional) {
            // It belongs to a feature of its library that Steward leaves out.
        }
    }
}
