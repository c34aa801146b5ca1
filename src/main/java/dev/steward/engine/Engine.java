package dev.steward.engine;

import com.sun.jna.Native;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A running engine. It listens on loopback only, under a random password, and ends when this process does. */
public final class Engine implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(90);
    private static final Duration PORT_CHECK = Duration.ofMillis(5);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    private final Process process;
    private final ConnectionSettings settings;

    private Engine(Process process, ConnectionSettings settings) {
        this.process = process;
        this.settings = settings;
    }

    /** Starts an engine on the data in a folder, which is created if need be. */
    public static Engine start(Path library, Path folder, List<EngineUser> otherUsers, Job job) {
        return start(library, folder, otherUsers, EngineDisk.local(folder.resolve("backups")), job);
    }

    public static Engine start(Path library, Path folder, List<EngineUser> otherUsers, EngineDisk disk, Job job) {
        return start(library, folder, otherUsers, disk, EngineConfig.FOR_USERS, "", UnaryOperator.identity(), job);
    }

    /** An engine whose data is thrown away after one piece of work. With an empty time zone, it has this machine's. */
    public static Engine startScratch(Path library, Path folder, String timeZone, Job job) {
        EngineDisk disk = EngineDisk.local(folder.resolve("backups"));
        return start(
                library, folder, List.of(), disk, EngineConfig.FOR_SCRATCH, timeZone, UnaryOperator.identity(), job);
    }

    /** The configuration passes through the function before the engine reads it. */
    static Engine start(
            Path library,
            Path folder,
            List<EngineUser> otherUsers,
            EngineDisk disk,
            String purpose,
            String timeZone,
            UnaryOperator<String> configuring,
            Job job) {
        job.begin("Starting the embedded engine");
        EngineUser administrator = EngineUser.administrator();
        List<EngineUser> users =
                Stream.concat(Stream.of(administrator), otherUsers.stream()).toList();
        // This folder holds passwords, so it is deleted once the engine has read it.
        Path startup = folder.resolve("startup");
        Path configFile = startup.resolve("config.xml");
        Path usersFile = startup.resolve("users.xml");
        Path portFile = startup.resolve("port");
        LocalFiles.deleteTree(startup);
        // The engine forgets its query log when it stops, and cannot make a new one over the files of the old.
        LocalFiles.deleteTree(folder.resolve("data/data/system"));
        try {
            LocalFiles.write(usersFile, Content.of(EngineConfig.users(users)));
            LocalFiles.write(
                    configFile,
                    Content.of(configuring.apply(EngineConfig.server(
                            folder.resolve("data"), usersFile, identityOf(folder), users, disk, purpose))));
            Path log = folder.resolve("engine.log");
            Process process = launch(library, folder, configFile, portFile, log, timeZone);
            int port = awaitPort(process, portFile, log, job);
            return new Engine(
                    process,
                    new ConnectionSettings(
                            "127.0.0.1",
                            port,
                            false,
                            administrator.name(),
                            administrator.password(),
                            ConnectionSettings.DEFAULT_DATABASE));
        } finally {
            LocalFiles.deleteTree(startup);
        }
    }

    /** How its administrator connects. */
    public ConnectionSettings settings() {
        return settings;
    }

    public boolean isRunning() {
        return process.isAlive();
    }

    /** Close the connections to it first: it waits some seconds for each that is still open. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            process.waitFor(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException alreadyGone) {
            // The process has already ended.
        }
        process.destroyForcibly().onExit().join();
    }

    /** Kills the engine at once. Use this only when its data is no longer needed. */
    public void discard() {
        process.destroyForcibly().onExit().join();
    }

    /** Stands in for {@code serverUUID()}, which is zero here, and stays with the data. */
    private static String identityOf(Path folder) {
        Path file = folder.resolve("identity");
        return LocalFiles.readText(file).orElseGet(() -> {
            String identity = UUID.randomUUID().toString();
            LocalFiles.write(file, Content.of(identity));
            return identity;
        });
    }

    private static Process launch(
            Path library, Path folder, Path configFile, Path portFile, Path log, String timeZone) {
        // The last statement lasts until standard input closes, which it does however this process ends.
        Sql script = Sql.of("""
                SYSTEM START LISTEN HTTP;
                SELECT getServerPort('http_port') INTO OUTFILE ? TRUNCATE FORMAT TSV;
                SELECT count() FROM file('/dev/stdin', LineAsString) FORMAT Null""", portFile.toString());
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        var command = new ProcessBuilder(
                        java.toString(),
                        "-Xmx32m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        // On the class path, Steward's jar would make Java open all of its libraries.
                        "-Xbootclasspath/a:" + codeOf(EngineMain.class) + File.pathSeparator + codeOf(Native.class),
                        // Otherwise JNA runs ldconfig, to find libraries that the engine does not need.
                        "-Djna.platform.library.path=",
                        EngineMain.class.getName(),
                        library.toString(),
                        folder.resolve("engine.lock").toString(),
                        configFile.toString(),
                        script.text())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().remove("STEWARD_PASSWORD");
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        if (!timeZone.isEmpty()) {
            // Unlike a server, it takes no time zone from its configuration.
            command.environment().put("TZ", timeZone);
        }
        try {
            return command.start();
        } catch (IOException e) {
            throw new FileFailure("run", java, e);
        }
    }

    private static int awaitPort(Process process, Path portFile, Path log, Job job) {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        try {
            while (process.isAlive() && Instant.now().isBefore(deadline)) {
                String port = LocalFiles.readText(portFile).orElse("");
                if (port.endsWith("\n")) {
                    return Integer.parseInt(port.strip());
                }
                job.pause(PORT_CHECK);
            }
            throw new Failure(
                    "The embedded engine did not start.",
                    "If the engine's log mentions the sandbox's data, reset the sandbox. If STEWARD_ENGINE is set, it must name chDB "
                            + EnginePackage.VERSION + " for this platform.",
                    LocalFiles.readText(log).orElse("").strip());
        } catch (Failure failure) {
            process.destroyForcibly().onExit().join();
            throw failure;
        }
    }

    static Path codeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toExternalForm()));
    }
}
