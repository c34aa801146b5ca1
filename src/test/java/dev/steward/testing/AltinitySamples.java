package dev.steward.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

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

    /** Puts all files of a folder under a prefix of a bucket. */
    public static void upload(Path folder, String bucket, String prefix) throws IOException {
        try (S3Client client = S3Server.client();
                Stream<Path> files = Files.walk(folder)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> client.putObject(
                            put -> put.bucket(bucket)
                                    .key(prefix + "/"
                                            + folder.relativize(file).toString().replace('\\', '/')),
                            file));
        }
    }

    /** Changes a text that must be in the file. */
    public static void edit(Path file, String text, String replacement) throws IOException {
        String content = Files.readString(file);
        assertThat(content).contains(text);
        Files.writeString(file, content.replace(text, replacement));
    }
}
