package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.job.Job;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that the real ch-backup wrote. */
class ChBackupSamplesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tar-plain", "legacy-plain"})
    void readsEveryStatementAsStored(String sample) throws IOException {
        Repository repository = Repository.inFolder(Samples.chBackup(sample, folder));
        JsonNode expected =
                Samples.json(Files.readString(folder.resolve("expected.json"))).path("backups");

        assertThat(repository.list(Job.unwatched()))
                .hasSize(expected.size())
                .allMatch(backup -> backup.isComplete() && backup.startedAt() != null);
        for (JsonNode wanted : expected) {
            Backup backup = repository.open(wanted.path("name").asText());
            assertThat(backup.databases().stream()
                            .mapToInt(database -> database.tables().size())
                            .sum())
                    .isEqualTo(wanted.path("tables").size());
            for (JsonNode table : wanted.path("tables")) {
                var name = new TableName(
                        table.path("database").asText(), table.path("table").asText());
                // Through stored(), this also holds Steward's own spelling to the server's.
                assertThat(Digests.sha256Of(backup.definitionOf(name).stored().getBytes(UTF_8)))
                        .as("%s", name)
                        .isEqualTo(table.path("statement_sha256").asText());
                assertThat(backup.table(name).orElseThrow().engine())
                        .isEqualTo(table.path("engine").asText());
            }
            backup.databases()
                    .forEach(database -> assertThat(
                                    backup.definitionOfDatabase(database.name()).kind())
                            .isEqualTo(ObjectKind.DATABASE));
        }
    }

    @Test
    void anEncryptedBackupIsListedButSaysWhyItDoesNotOpen() throws IOException {
        Repository repository = Repository.inFolder(Samples.chBackup("tar-encrypted", folder));

        assertThat(repository.list(Job.unwatched()))
                .extracting(BackupSummary::name)
                .containsExactly("schema3", "incr2", "full1");
        assertThatThrownBy(() -> repository.open("full1")).hasMessageContaining("encrypted");
    }

    @Test
    void aBrokenBackupHidesNoOther() throws IOException {
        Path root = Samples.chBackup("tar-plain", folder);
        Files.writeString(root.resolve("incr2/backup_light_struct.json"), "{\"meta\": ");
        Files.createDirectory(root.resolve("not-a-backup"));

        assertThat(Repository.inFolder(root).list(Job.unwatched()))
                .extracting(BackupSummary::name, BackupSummary::state)
                .containsExactly(tuple("full1", "created"), tuple("incr2", "unreadable"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300, 600, 1024})
    void aCutTarballIsCalledDamaged(int length) throws IOException {
        Path root = Samples.chBackup("tar-plain", folder);
        Path tarball = root.resolve("full1/metadata/shop.tar");
        Files.write(tarball, Arrays.copyOf(Files.readAllBytes(tarball), length));
        Backup backup = Repository.inFolder(root).open("full1");

        assertThatThrownBy(() -> backup.database("shop")
                        .orElseThrow()
                        .objects()
                        .forEach(table -> backup.definitionOf(table.name())))
                .isInstanceOf(DamagedBackup.class)
                .hasMessageContaining("metadata/shop.tar");
    }

    @Test
    void aStatementForAnotherObjectIsRefused() throws IOException {
        Path root = Samples.chBackup("legacy-plain", folder);
        Files.writeString(
                root.resolve("full1/metadata/shop/orders.sql"), "CREATE TABLE other.orders (a UInt8) ENGINE = Log");

        assertThatThrownBy(() -> Repository.inFolder(root).open("full1").definitionOf(new TableName("shop", "orders")))
                .hasMessageContaining("defines another object");
    }
}
