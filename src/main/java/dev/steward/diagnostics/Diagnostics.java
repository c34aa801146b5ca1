package dev.steward.diagnostics;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Server;
import dev.steward.profile.Version;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text for a bug report. It may name servers and tables, but holds no password, key or row. */
public final class Diagnostics {
    private static final int LOG_LINES = 200;

    private Diagnostics() {}

    public static String of(Log log, @Nullable Server server) {
        return String.join(
                        "\n",
                        "Steward " + Version.current(),
                        "Java: " + properties("java.vendor", "java.runtime.version"),
                        "System: " + properties("os.name", "os.version", "os.arch") + ", "
                                + Amounts.count(Runtime.getRuntime().availableProcessors(), "core")
                                + ", a heap of up to "
                                + Amounts.bytes(Runtime.getRuntime().maxMemory()),
                        "Server: "
                                + (server == null
                                        ? "none"
                                        : Words.listed(
                                                "ClickHouse " + server.info().version(),
                                                server.settings().secure() ? "TLS" : "no TLS",
                                                server.isReadOnly() ? "read-only" : "")),
                        "Log: " + log.folder(),
                        "",
                        String.join("\n", log.lastLines(LOG_LINES)))
                .strip();
    }

    private static String properties(String... names) {
        return Stream.of(names).map(System::getProperty).collect(joining(" "));
    }
}
