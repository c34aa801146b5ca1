package dev.steward.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.steward.job.Job;
import dev.steward.storage.LockFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The engine's child process. A native crash here does not affect Steward. */
public final class EngineMain {
    /** How long a running query may hold up the end of an engine whose parent has died. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private EngineMain() {}

    /** Takes the library, the lock file of the data folder, the configuration file and the script to run. */
    public static void main(String[] arguments) {
        // Leaves the terminal's process group: on Ctrl+C, the parent still needs the engine to clean up.
        Native.load("c", Posix.class).setsid();
        var watchdog = new Thread(EngineMain::haltAfterParent, "watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
        // The engine of a Steward that was killed may still hold the folder's lock.
        String error = LockFile.exclusive(Path.of(arguments[1]), Job.unwatched())
                .during(() -> serve(arguments[0], arguments[2], arguments[3]));
        System.err.println(error);
        // The library's own exit handlers would race with its background threads.
        Native.load("c", Posix.class)._exit(error.isEmpty() ? 0 : 1);
    }

    private static void haltAfterParent() {
        ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().join());
        CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
    }

    /** Returns when the script has ended, with its error if it had one. */
    private static String serve(String library, String configFile, String script) {
        Chdb chdb;
        try {
            chdb = Native.load(library, Chdb.class, Map.of(Library.OPTION_STRING_ENCODING, UTF_8.name()));
        } catch (UnsatisfiedLinkError e) {
            return String.valueOf(e.getMessage());
        }
        // The JVM uses SIGSEGV for itself; ClickHouse's handler would take each one for a crash.
        chdb.chdb_set_signal_handlers_enabled(0);
        String[] command = {"clickhouse", "--config-file", configFile, "--query", script};
        return requireNonNullElse(chdb.chdb_result_error(chdb.chdb_query_cmdline(command.length, command)), "");
    }

    private interface Chdb extends Library {
        void chdb_set_signal_handlers_enabled(int enabled);

        Pointer chdb_query_cmdline(int count, String[] arguments);

        @Nullable
        String chdb_result_error(Pointer result);
    }

    private interface Posix extends Library {
        int setsid();

        void _exit(int status);
    }
}
