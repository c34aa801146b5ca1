package dev.steward.app;

import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.storage.LocalFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads what most runs need, for the launcher to save as a class archive, which halves the time that a command takes to
 * start. It changes nothing and reaches no server.
 */
public final class TrainingMain {
    private static final Pattern WANTED = Pattern.compile(
            "(dev/steward|picocli|com/clickhouse/(client/api|data)|org/apache/hc/\\w+/(http|io|util|pool|net|ssl|concurrent)|org/slf4j|com/fasterxml/jackson/(core|databind/node)|org/apache/commons/(compress/archivers/tar|io/(input|output|build))|javafx|com/sun/(javafx|glass|prism)|org/fxmisc|org/reactfx)/.*\\.class");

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
        // A socket of its own that hangs up takes a command through the parser and the HTTP client.
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var silence = new PrintWriter(Writer.nullWriter());
            CompletableFuture<Integer> command = CompletableFuture.supplyAsync(() -> new Cli(
                            Wiring.workbench(Map.of(), Clock.systemUTC()),
                            Map.of(),
                            new Terminal(new BufferedReader(Reader.nullReader()), silence, silence, false),
                            (destination, access) -> {})
                    .run("--uri", "http://localhost:" + socket.getLocalPort(), "locks", "list"));
            socket.setSoTimeout(10_000);
            socket.accept().close();
            command.join();
        }
        System.exit(0);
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
