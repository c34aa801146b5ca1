package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Files observed from the real Meltano, and backups written by the real ch-backup. */
public final class Samples {
    private Samples() {}

    public static String text(String resource) {
        try (InputStream in = open(resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode json(String text) {
        try {
            return JsonReader.read(text);
        } catch (InvalidJson e) {
            throw new AssertionError("Not JSON: " + text, e);
        }
    }

    /** Unpacks a sample into a folder, and returns the place of its backups. */
    public static Path chBackup(String sample, Path folder) throws IOException {
        unpack("archive/" + sample + ".zip", folder);
        return folder.resolve("bucket/ch_backup");
    }

    /** Puts all samples of ClickHouse's own BACKUP into a folder. The two zips were repacked from tars with minizip-ng, as a server calls it. */
    public static Path nativeBackups(Path folder) throws IOException {
        try (var tar = new TarArchiveInputStream(new GZIPInputStream(open("native/folders.tar.gz")))) {
            for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
                if (!entry.isDirectory()) {
                    Files.createDirectories(folder.resolve(entry.getName()).getParent());
                    Files.copy(tar, folder.resolve(entry.getName()));
                }
            }
        }
        for (String archive : List.of("whole.tar.zst", "whole.zip", "locked.zip")) {
            try (InputStream in = open("native/" + archive)) {
                Files.copy(in, folder.resolve(archive));
            }
        }
        return folder;
    }

    public static void unpack(String resource, Path folder) throws IOException {
        try (var zip = new ZipInputStream(open(resource))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }

    private static InputStream open(String resource) {
        return Samples.class.getResourceAsStream("/dev/steward/" + resource);
    }
}
