package dev.steward.testing;

import dev.steward.app.Main;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Steward as a process of its own, for what only shows between processes. */
public final class StewardProcess implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    public StewardProcess(Path folder, Map<String, String> environment, String... arguments) throws IOException {
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.equals("DISPLAY") || name.startsWith("MELTANO_"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public int exitCode() {
        return process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue();
    }

    public String out() {
        return LocalFiles.readText(out).orElseThrow();
    }

    public String err() {
        return LocalFiles.readText(err).orElseThrow();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
