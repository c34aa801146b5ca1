package dev.steward.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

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

    /** Changes a text that must be in the file. */
    public static void edit(Path file, String text, String replacement) throws IOException {
        String content = Files.readString(file);
        assertThat(content).contains(text);
        Files.writeString(file, content.replace(text, replacement));
    }
}
