package dev.steward.archive.altinity;

import static dev.steward.testing.AltinitySamples.BOOKS;
import static dev.steward.testing.AltinitySamples.LOANS;
import static dev.steward.testing.AltinitySamples.edit;
import static dev.steward.testing.AltinitySamples.unpack;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
    @CsvSource({"local, 4", "directory, 3", "in-tar, 4", "zstd, 4", "by-size, 3", "increment, 3"})
    void theTablesComeFromTheServerAndTheRestFromTheTool(String name, int parts) throws IOException {
        Backup backup = Repository.inFolder(unpack("embedded", folder)).open(name);

        assertThat(backup.info().format()).isEqualTo("altinity");
        assertThat(backup.objects())
                .map(ObjectId::toString)
                .filteredOn(object -> !object.equals("library.journal"))
                .containsExactly("database library", "library.books", "library.loans", "function with_fine");
        assertThat(backup.statementOf(ObjectId.ofDatabase("library"))).contains("branches & <loans>");
        assertThat(backup.dataOf(BOOKS).parts()).hasSize(1);
        assertThat(backup.verify(Job.unwatched()).requireSound().parts()).isEqualTo(parts);
    }

    @Test
    void aChangedOrMissingArchiveIsAFault() throws IOException {
        Path root = unpack("embedded", folder);
        Path archive = root.resolve("in-tar/shadow/library/loans/backups_202602_2_2_0.tar");

        Files.writeString(archive, Files.readString(archive, ISO_8859_1).replace("north", "North"), ISO_8859_1);
        assertThat(faultsOf(root, "in-tar")).isNotEmpty().allMatch(fault -> fault.contains("202602_2_2_0"));

        Files.delete(archive);
        assertThat(faultsOf(root, "in-tar")).anyMatch(fault -> fault.contains("backups_202602_2_2_0.tar is missing"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "increment"})
    void aCompressedArchiveThatIsCutShortOrMissingIsNamed(String name) throws IOException {
        Path root = unpack("embedded", folder);
        Path archive = root.resolve("zstd/shadow/library/loans/backups_202602_2_2_0.tar.zstd");

        Files.write(archive, Arrays.copyOf(Files.readAllBytes(archive), 100));
        assertThat(faultsOf(root, name))
                .anyMatch(fault -> fault.contains(archive.getFileName() + " cannot be decompressed"));

        Files.delete(archive);
        assertThat(faultsOf(root, name)).anyMatch(fault -> fault.contains(archive.getFileName() + " is missing"));
    }

    @Test
    void announcedPartsComeOutOfACompressedArchiveTogether() throws IOException {
        Path root = unpack("embedded", folder);
        List<DataPart> parts =
                Repository.inFolder(root).open("by-size").dataOf(LOANS).parts();
        parts.forEach(part -> part.announce(folder.resolve("announced")));

        parts.get(0).unpackInto(folder.resolve("first"), Job.unwatched());
        LocalFiles.deleteTree(root.resolve("by-size/shadow/library/loans"));
        parts.get(1).unpackInto(folder.resolve("second"), Job.unwatched());

        assertThat(folder.resolve("first/count.txt")).hasContent("153");
        assertThat(folder.resolve("second/count.txt")).hasContent("147");
        assertThat(folder.resolve("announced")).isEmptyDirectory();
    }

    @Test
    void aBackupOnAnObjectStorageDiskIsRefusedByName() throws IOException {
        Path root = unpack("embedded", folder);
        edit(root.resolve("in-tar/metadata.json"), "\"backups\": \"local\"", "\"backups\": \"s3\"");

        assertThatThrownBy(() -> Repository.inFolder(root).open("in-tar"))
                .hasMessageContainingAll("embedded mode", "only pointers");
    }

    /** Without a backup disk, the server writes under object_disk_path, and the repository has only the tool's files. */
    @Test
    void theServersFilesAreFoundUnderTheObjectDiskPath() throws IOException {
        Path root = unpack("embedded", folder);
        Path objects = Files.createDirectories(folder.resolve("objects/local/metadata/library"))
                .getParent()
                .getParent();
        for (String file : List.of(
                ".backup",
                "data",
                "metadata/library/books.sql",
                "metadata/library/loans.sql",
                "metadata/library/journal.sql")) {
            Files.move(root.resolve("local/" + file), objects.resolve(file));
        }
        Repository repository = Repository.inFolder(root);

        assertThatThrownBy(() -> repository.open("local")).hasMessageContaining("object_disk_path");
        assertThat(repository
                        .withBasesIn(Repository.inFolder(objects.getParent()))
                        .open("local")
                        .verify(Job.unwatched())
                        .requireSound()
                        .parts())
                .isEqualTo(4);
    }

    @Test
    void theUploadOfAClustersHostHasTheFilesOfThatHost() throws IOException {
        Path root = unpack("embedded", folder);
        String host = "shards/2/replicas/1/";
        Path index = root.resolve("zstd/.backup");
        Files.writeString(index, Files.readString(index).replaceAll("<(name|data_file)>", "<$1>" + host));
        Path statements = Files.createDirectories(root.resolve("zstd/" + host + "metadata/library"));
        for (Path statement : LocalFiles.list(root.resolve("zstd/metadata/library"), ".sql")) {
            Files.move(statement, statements.resolve(statement.getFileName()));
        }

        assertThat(Repository.inFolder(root)
                        .open("zstd")
                        .verify(Job.unwatched())
                        .requireSound()
                        .parts())
                .isEqualTo(4);
    }

    private static List<String> faultsOf(Path root, String name) {
        return Repository.inFolder(root).open(name).verify(Job.unwatched()).faults();
    }
}
