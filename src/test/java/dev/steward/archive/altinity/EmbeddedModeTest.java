package dev.steward.archive.altinity;

import static dev.steward.testing.AltinitySamples.BOOKS;
import static dev.steward.testing.AltinitySamples.edit;
import static dev.steward.testing.AltinitySamples.embeddedWithRows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's own backup inside a backup of clickhouse-backup. */
class EmbeddedModeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "directory", "tar"})
    void theTablesComeFromTheServerAndTheRestFromTheTool(String dataFormat) throws IOException {
        Backup backup =
                Repository.inFolder(embeddedWithRows(dataFormat, folder)).open("rows");

        assertThat(backup.info().format()).isEqualTo("altinity");
        assertThat(backup.objects())
                .map(ObjectId::toString)
                .containsExactly("database library", "library.books", "library.loans", "function with_fine");
        assertThat(backup.statementOf(ObjectId.ofDatabase("library"))).contains("branches & <loans>");
        assertThat(backup.dataOf(BOOKS).parts()).hasSize(1);
        assertThat(backup.verify(Job.unwatched()).requireSound().parts()).isEqualTo(3);
    }

    @Test
    void aChangedOrMissingArchiveIsAFault() throws IOException {
        Path root = embeddedWithRows("tar", folder);
        Path archive = root.resolve("rows/shadow/library/loans/backups_202602_2_2_0.tar");
        Files.writeString(archive, Files.readString(archive, ISO_8859_1).replace("north", "North"), ISO_8859_1);

        assertThat(Repository.inFolder(root)
                        .open("rows")
                        .verify(Job.unwatched())
                        .faults())
                .isNotEmpty()
                .allMatch(fault -> fault.contains("202602_2_2_0"));

        Files.delete(archive);

        assertThat(Repository.inFolder(root)
                        .open("rows")
                        .verify(Job.unwatched())
                        .faults())
                .anyMatch(fault -> fault.contains("backups_202602_2_2_0.tar is missing"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "data_format": "tar" | "data_format": "zstd" | only without compression
            "backups": "local"   | "backups": "s3"       | only pointers
            """)
    void whatCannotBeReadIsRefusedByName(String text, String replacement, String words) throws IOException {
        Path root = embeddedWithRows("tar", folder);
        edit(root.resolve("rows/metadata.json"), text, replacement);

        assertThatThrownBy(() -> Repository.inFolder(root).open("rows"))
                .hasMessageContaining("embedded mode")
                .hasMessageContaining(words);
    }

    @Test
    void aBackupWithoutTheServersIndexSaysWhereToLook() throws IOException {
        Path root = embeddedWithRows("tar", folder);
        Files.delete(root.resolve("rows/.backup"));

        assertThatThrownBy(() -> Repository.inFolder(root).open("rows")).hasMessageContaining("object_disk_path");
    }
}
