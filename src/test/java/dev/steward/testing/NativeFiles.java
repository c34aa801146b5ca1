package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.ChainedCityHash;
import dev.steward.clickhouse.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes a backup in ClickHouse's own format, for what the embedded engine cannot write: clusters, users, functions and zips. */
public final class NativeFiles {
    private final Map<String, byte[]> files = new TreeMap<>();

    public NativeFiles with(String name, String text) {
        files.put(name, text.getBytes(UTF_8));
        return this;
    }

    /** Takes the files that a backup in a folder stores, which must be all that it lists, and puts them under a prefix. */
    public NativeFiles withAll(String prefix, Path backup) throws IOException {
        try (Stream<Path> tree = Files.walk(backup)) {
            for (Path file : tree.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith(".backup"))
                    .toList()) {
                files.put(
                        prefix + backup.relativize(file).toString().replace(File.separatorChar, '/'),
                        Files.readAllBytes(file));
            }
        }
        return this;
    }

    public void writeTo(Path backup) throws IOException {
        var index = new StringBuilder(heading());
        for (var file : files.entrySet()) {
            Files.createDirectories(backup.resolve(file.getKey()).getParent());
            Files.write(backup.resolve(file.getKey()), file.getValue());
            index.append(entry(file.getKey(), file.getValue(), ""));
        }
        Files.writeString(backup.resolve(".backup"), index + "</contents></config>");
    }

    public static String heading() {
        return "<config><version>1</version><timestamp>2026-01-02 03:04:05</timestamp><uuid>" + UUID.randomUUID()
                + "</uuid><contents>";
    }

    public static String entry(String name, byte[] content, String more) {
        var hash = new ChainedCityHash();
        hash.write(content, 0, content.length);
        return "<file><name>" + name + "</name><size>" + content.length + "</size><checksum>" + hash.hex()
                + "</checksum>" + more + "</file>";
    }

    /** The folder in which the embedded engine puts a backup to {@code Disk('backups', …)}. */
    public static Path diskOf(Server server) {
        return Path.of(Scratch.columnOn(server, "SELECT path AS v FROM system.disks WHERE name = 'backups'")
                .get(0));
    }
}
