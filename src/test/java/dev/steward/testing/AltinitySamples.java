package dev.steward.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Backups that Altinity's clickhouse-backup wrote. The README beside the zips describes them. */
public final class AltinitySamples {
    public static final TableName BOOKS = new TableName("library", "books");
    public static final TableName LOANS = new TableName("library", "loans");

    private AltinitySamples() {}

    /** Unpacks one repository into a new folder inside this one, and returns that folder. */
    public static Path unpack(String sample, Path folder) throws IOException {
        Samples.unpack("archive/altinity/" + sample + ".zip", folder.resolve(sample));
        return folder.resolve(sample);
    }

    /**
     * The tool cannot save rows in its embedded mode from the server of the samples. So this adds the tool's files to the server's
     * own backup "rows", and for a data format it moves the parts as an upload does.
     */
    public static Path embeddedWithRows(String dataFormat, Path folder) throws IOException {
        Path root = unpack("embedded", folder);
        Path backup = root.resolve("rows");
        Files.copy(root.resolve("local-schema/metadata.json"), backup.resolve("metadata.json"));
        edit(
                backup.resolve("metadata.json"),
                "\"data_format\": \"\"",
                "\"data_size\": 1, \"data_format\": \"" + dataFormat + "\"");
        for (String table : List.of("books", "loans")) {
            String file = "metadata/library/" + table + ".json";
            var json = (ObjectNode) Samples.json(Files.readString(root.resolve("local-schema/" + file)));
            ArrayNode parts =
                    json.put("metadata_only", false).putObject("parts").putArray("backups");
            ArrayNode archives = json.putObject("files").putArray("backups");
            Path shadow = backup.resolve("shadow/library/" + table);
            for (Path part : LocalFiles.list(backup.resolve("data/library/" + table), "")) {
                String name = part.getFileName().toString();
                parts.addObject().put("name", name);
                if (dataFormat.equals("directory")) {
                    Files.move(
                            part,
                            Files.createDirectories(shadow.resolve("backups")).resolve(name));
                } else if (dataFormat.equals("tar")) {
                    archives.add("backups_" + name + ".tar");
                    moveIntoTar(part, Files.createDirectories(shadow).resolve("backups_" + name + ".tar"));
                }
            }
            Files.writeString(backup.resolve(file), json.toString());
        }
        return root;
    }

    /** Changes a text that must be in the file. */
    public static void edit(Path file, String text, String replacement) throws IOException {
        String content = Files.readString(file);
        assertThat(content).contains(text);
        Files.writeString(file, content.replace(text, replacement));
    }

    private static void moveIntoTar(Path part, Path archive) throws IOException {
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(archive));
                Stream<Path> tree = Files.walk(part)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                var entry = new TarArchiveEntry(
                        "/" + part.getParent().relativize(file).toString().replace('\\', '/'), true);
                entry.setSize(Files.size(file));
                tar.putArchiveEntry(entry);
                Files.copy(file, tar);
                tar.closeArchiveEntry();
            }
        }
        LocalFiles.deleteTree(part);
    }
}
