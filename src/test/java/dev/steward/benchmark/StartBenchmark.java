package dev.steward.benchmark;

import static java.util.stream.Collectors.joining;

import dev.steward.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** From the start of the process to the first painted frame, against a window with one label. */
public final class StartBenchmark {
    private static final int RUNS = 7;

    /** JavaFX then prints each frame. */
    private static final String LOG_FRAMES = "-Djavafx.pulseLogger=true -Djavafx.pulseLogger.threshold=-1";

    private StartBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of("target", "benchmark").toAbsolutePath();
        LocalFiles.deleteTree(folder);
        String empty = Path.of(System.getProperty("java.home"), "bin", "java") + " " + LOG_FRAMES + " -cp "
                + classPath(folder) + " ";
        String window = " " + EmptyWindow.class.getName();
        String archive = folder.resolve("empty.jsa").toString();
        new ProcessBuilder((empty + "-XX:ArchiveClassesAtExit=" + archive + window + " close").split(" "))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
        List<String> commands = List.of(
                "./steward",
                empty.strip() + window,
                empty + "-XX:TieredStopAtLevel=1 -XX:SharedArchiveFile=" + archive + window);
        double[][] seconds = new double[commands.size()][RUNS];
        for (int run = 0; run < RUNS; run++) {
            for (int at = 0; at < commands.size(); at++) {
                seconds[at][run] = untilPainted(commands.get(at), folder);
            }
        }
        Bench.compare("Start, to an empty window", Bench.median(seconds[0]), Bench.median(seconds[1]));
        Bench.compare("Start, to one with a class archive too", Bench.median(seconds[0]), Bench.median(seconds[2]));
    }

    /** A class archive takes only jars. */
    private static String classPath(Path folder) {
        LocalFiles.createFolders(folder);
        Path jar = folder.resolve("empty.jar");
        java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jar.toString(),
                        "-C",
                        "target/test-classes",
                        "dev/steward/benchmark");
        return Stream.concat(
                        Stream.of(jar),
                        LocalFiles.list(Path.of("target", "launcher", "lib"), ".jar").stream()
                                .filter(library -> library.toString().contains("/javafx-")))
                .map(Path::toString)
                .collect(joining(File.pathSeparator));
    }

    private static double untilPainted(String command, Path folder) throws IOException {
        var builder = new ProcessBuilder(command.split(" ")).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of("STEWARD_HOME", folder.resolve("home").toString(), "JAVA_OPTS", LOG_FRAMES));
        long start = System.nanoTime();
        Process process = builder.start();
        try {
            if (process.inputReader().lines().noneMatch(line -> line.contains("Painting"))) {
                throw new IllegalStateException(command + " showed no window");
            }
            return (System.nanoTime() - start) / 1e9;
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
