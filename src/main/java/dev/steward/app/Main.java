package dev.steward.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.Repository;
import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.job.Parallel;
import dev.steward.ui.shell.StewardWindow;
import dev.steward.workbench.Workbench;
import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLSocketFactory;

/** This class must not extend JavaFX's Application, because the JVM would then refuse to start it from the class path. */
public final class Main {
    /** The commands that begin by reading or writing a backup. */
    private static final List<String> ON_BACKUPS = List.of("backup", "restore", "rows", "coverage", "schedule");

    private Main() {}

    public static void main(String[] arguments) {
        if (Arrays.stream(arguments).anyMatch(argument -> argument.startsWith("s3://"))) {
            // The S3 client always sets up TLS. Another core does the slow part of that while the arguments are read.
            Parallel.onOwnThread(SSLSocketFactory::getDefault);
        }
        if (!Collections.disjoint(Arrays.asList(arguments), ON_BACKUPS)) {
            Repository.warmUp();
        }
        Map<String, String> environment = System.getenv();
        Workbench workbench = Wiring.workbench(environment, Clock.systemUTC());
        var signals = new Signals();
        var cli = new Cli(
                workbench,
                environment,
                terminal(),
                (destination, access) -> StewardWindow.open(workbench, destination, access, signals.received()));
        signals.exitAfter(() -> cli.run(arguments), cli::cancel);
    }

    /** UTF-8 whatever the locale, which under cron is often ASCII. */
    private static Terminal terminal() {
        return new Terminal(
                new BufferedReader(new InputStreamReader(System.in, UTF_8)),
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), false, UTF_8),
                hasTerminal(),
                () -> Optional.ofNullable(System.console())
                        .map(Console::readPassword)
                        .map(String::new)
                        .orElse(""));
    }

    /** Java 22 to 24 hand out a console even without a terminal, and offer a method to tell. */
    private static boolean hasTerminal() {
        Optional<Console> console = Optional.ofNullable(System.console());
        try {
            return console.isPresent()
                    && Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console.orElseThrow()));
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
