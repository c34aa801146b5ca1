package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.json.JsonWriter;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs one table of the embedded engine as ch-backup would, for kinds of part that the samples lack. */
record PartBackup(Path root, Scratch scratch) {
    /** The two changes stand for what the engine cannot have: replicas, and parts on S3 disks. */
    Backup of(TableName table, UnaryOperator<String> statement, Predicate<String> onS3) throws IOException {
        Path backup = root.resolve("parts");
        LocalFiles.deleteTree(backup);
        ObjectNode json = JsonWriter.object();
        json.putObject("meta").put("state", "created").put("version", "2.679").put("encrypted", false);
        json.putObject("cloud_storage").putArray("disks").add("s3");
        LocalFiles.write(backup.resolve("backup_light_struct.json"), Content.of(JsonWriter.compact(json)));
        LiveObject live = new LiveSchema(scratch.session()).object(table).orElseThrow();
        ObjectNode parts = json.withObject("/databases/" + table.database() + "/tables/" + table.table())
                .put("engine", live.engine())
                .putObject("parts");
        for (String path : scratch.column(
                "SELECT path AS v FROM system.parts WHERE database = ? AND table = ? AND active",
                table.database(),
                table.table())) {
            String name = Path.of(path).getFileName().toString();
            ObjectNode part = parts.putObject(name)
                    .put("tarball", true)
                    .put("encrypted", false)
                    .put("disk_name", onS3.test(name) ? "s3" : "default");
            pack(
                    Path.of(path),
                    backup.resolve(Path.of("data", table.database(), table.table(), name, name + ".tar")),
                    part);
        }
        LocalFiles.write(backup.resolve("backup_struct.json"), Content.of(JsonWriter.compact(json)));
        LocalFiles.write(
                backup.resolve("metadata/" + table.database() + ".sql"),
                Content.of("ATTACH DATABASE _ ENGINE = Atomic"));
        LocalFiles.write(
                backup.resolve("metadata/" + table.database() + "/" + table.table() + ".sql"),
                Content.of(statement.apply(live.definition().stored())));
        return Repository.inFolder(root).open("parts");
    }

    private static void pack(Path part, Path tarball, ObjectNode entry) throws IOException {
        Files.createDirectories(tarball.getParent());
        ArrayNode names = entry.putArray("files");
        long bytes = 0;
        try (Stream<Path> tree = Files.walk(part);
                var tar = new TarArchiveOutputStream(Files.newOutputStream(tarball))) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                names.add(part.relativize(file).toString());
                tar.putArchiveEntry(
                        new TarArchiveEntry(file, part.relativize(file).toString()));
                bytes += (Files.copy(file, tar) + 511) / 512 * 512;
                tar.closeArchiveEntry();
            }
        }
        entry.put("bytes", bytes)
                .put(
                        "checksum",
                        HexFormat.of()
                                .formatHex(Digests.md5().digest(Files.readAllBytes(part.resolve("checksums.txt")))));
    }
}
