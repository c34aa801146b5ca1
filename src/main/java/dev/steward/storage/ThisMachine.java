package dev.steward.storage;

import java.nio.file.Path;
import java.util.stream.Stream;

/** Tells this machine's work from that of others who use the same server or repository. */
public final class ThisMachine {
    private ThisMachine() {}

    /** Avoids a DNS lookup, which can take seconds. */
    public static String name() {
        return Stream.of("/proc/sys/kernel/hostname", "/etc/hostname")
                .flatMap(file -> LocalFiles.readText(Path.of(file)).stream())
                .map(String::strip)
                .findFirst()
                .orElseGet(() -> System.getenv().getOrDefault("COMPUTERNAME", System.getProperty("user.home")));
    }
}
