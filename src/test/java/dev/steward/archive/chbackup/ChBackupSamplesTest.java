package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupKey;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Repository;
import dev.steward.archive.TableEntry;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.S3Settings;
import dev.steward.storage.Storage;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that the real ch-backup wrote. */
class ChBackupSamplesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tar-plain", "tar-encrypted", "tar-mixed", "legacy-plain", "legacy-encrypted"})
    void readsAndVerifiesEverythingAsStored(String sample) throws IOException {
        Path root = Samples.chBackup(sample, folder);
        Repository repository = new RepositoryConfig(
                        root.toString(), S3Settings.NONE, Secret.NONE, null, 0, folder.resolve("ch-backup.conf"))
                .open(Map.of());
        JsonNode expected = Samples.json(Files.readString(folder.resolve("expected.json")));

        assertThat(repository.list(Job.unwatched()))
                .hasSize(expected.path("backups").size())
                .allMatch(backup -> backup.startedAt() != null
                        && backup.traits()
                                .layout()
                                .equals(expected.path("layout").asText()));
        for (JsonNode wanted : expected.path("backups")) {
            Backup backup = repository.open(wanted.path("name").asText());
            assertThat(backup.info())
                    .extracting(
                            info -> info.state().toString(),
                            info -> info.traits().schemaOnly(),
                            info -> info.traits().encrypted())
                    .containsExactly(
                            wanted.path("state").asText(),
                            wanted.path("schema_only").asBoolean(),
                            wanted.path("encrypted").asBoolean());
            assertThat(backup.databases().stream().flatMap(database -> database.tables().values().stream()))
                    .hasSize(wanted.path("tables").size());
            wanted.path("tables").forEach(table -> checkTable(backup, table));
            wanted.path("databases")
                    .forEach(database -> checkStatement(
                            backup,
                            ObjectId.ofDatabase(database.path("database").asText()),
                            database));
            wanted.path("functions")
                    .forEach(function -> checkStatement(
                            backup,
                            ObjectId.global(
                                    ObjectId.Group.FUNCTION,
                                    function.path("name").asText()),
                            function));
            wanted.path("named_collections")
                    .forEach(collection -> checkStatement(
                            backup,
                            ObjectId.global(
                                    ObjectId.Group.NAMED_COLLECTION,
                                    collection.path("name").asText()),
                            collection));
            assertThat(backup.verify(Job.unwatched()).requireSound().parts())
                    .isEqualTo(wanted.path("tables")
                            .valueStream()
                            .mapToInt(table -> table.path("parts").asInt())
                            .sum());
        }
    }

    @ParameterizedTest
    @CsvSource({"tar-plain, 1", "legacy-plain, 3"})
    void downloadsATarballOnceOrOnlyTheWantedStatements(String sample, int downloads) throws IOException {
        var real = new FolderStorage(Samples.chBackup(sample, folder));
        var opened = new CopyOnWriteArrayList<String>();
        var repository = new Repository(
                (Storage) java.lang.reflect.Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Storage.class}, (self, method, arguments) -> {
                            if (method.getName().equals("open") && real.exists((String) arguments[0])) {
                                opened.add((String) arguments[0]);
                            }
                            return method.getName().equals("top")
                                    ? new Storage.Top(List.of("full1"), List.of())
                                    : method.invoke(real, arguments);
                        }),
                null,
                false);
        repository.list(Job.unwatched());
        assertThat(opened).containsExactly("full1/backup_light_struct.json");
        Backup backup = repository.open("full1");
        opened.clear();

        backup.fetch(
                backup.database("shop").orElseThrow().objects().stream()
                        .limit(3)
                        .map(table -> ObjectId.of(table.name()))
                        .toList(),
                Job.unwatched());

        assertThat(opened).hasSize(downloads);
    }

    @Test
    void oneBackupsFolderAndABareTarballOpenForReading() throws IOException {
        Path root = Samples.chBackup("tar-encrypted", folder);
        var key = new BackupKey(new Secret(Files.readString(folder.resolve("key.txt"))), BackupKey.USUAL_CHUNK);
        Repository linked = Repository.at(root.resolve("incr2"), key);
        Backup whole = linked.open("incr2");
        Repository bare = Repository.at(root.resolve("incr2/metadata/odd%2Dnames%2Ev2%20%C3%A9.tar"), key);
        Backup tarball = bare.open(bare.list(Job.unwatched()).get(0).name());

        assertThat(linked.list(Job.unwatched())).extracting(BackupInfo::name).containsExactly("incr2");
        assertThat(whole.verify(Job.unwatched()).faults()).isEmpty();
        assertThat(tarball.database("odd-names.v2 é").orElseThrow().objects())
                .isNotEmpty()
                .allSatisfy(table -> {
                    assertThat(table.engine())
                            .isEqualTo(whole.table(table.name()).orElseThrow().engine());
                    assertThat(tarball.definitionOf(table.name())).isEqualTo(whole.definitionOf(table.name()));
                });
        assertThatThrownBy(() -> linked.begin(new NewBackup(
                        "b", Instant.EPOCH, BackupInfo.Origin.UNKNOWN, true, "", "", List.of(), false, 0)))
                .hasMessageContaining("for reading only");
    }

    @Test
    void theTimelineFindsWhereATableChanged() throws IOException {
        Path root = Samples.chBackup("legacy-plain", folder);
        for (String copy : List.of("full2", "full3")) {
            org.apache.commons.io.file.PathUtils.copyDirectory(root.resolve("full1"), root.resolve(copy));
        }
        Path altered = root.resolve("full3/metadata/shop/orders.sql");
        Files.writeString(altered, Files.readString(altered).replaceFirst("\\(\n", "(\n    `added` UInt8,\n"));

        List<dev.steward.backup.Timeline.Point> points = dev.steward.backup.Timeline.of(
                Repository.inFolder(root), ObjectId.of(new TableName("shop", "orders")), Job.unwatched());

        assertThat(points)
                .extracting(point -> point.backup().name() + " " + point.event())
                .containsExactly("full3 CHANGED", "full2 SAME", "full1 FIRST");
        assertThat(points.get(0).detail()).contains("+     `added` UInt8,");
    }

    private static void checkTable(Backup backup, JsonNode wanted) {
        var name = new TableName(
                wanted.path("database").asText(), wanted.path("table").asText());
        TableEntry table = backup.table(name).orElseThrow();
        checkStatement(backup, ObjectId.of(name), wanted);
        assertThat(List.of(table.engine(), String.valueOf(table.uuid())))
                .containsExactly(
                        wanted.path("engine").asText(), wanted.path("uuid").asText());
        assertThat(backup.dataOf(name).parts().stream()
                        .map(StoredPart.class::cast)
                        .filter(part -> part.table().equals(name)))
                .hasSize(wanted.path("parts").asInt())
                .filteredOn(part -> !part.holder().isEmpty())
                .hasSize(wanted.path("linked_parts").asInt())
                .filteredOn(part -> !part.storedName().equals(part.name()))
                .hasSize(wanted.path("renamed_linked_parts").asInt());
    }

    /** Through {@code stored()}, this also holds Steward's own spelling to the server's. */
    private static void checkStatement(Backup backup, ObjectId id, JsonNode wanted) {
        assertThat(backup.holds(id)).as("%s", id).isTrue();
        if (wanted.hasNonNull("statement_sha256")) {
            assertThat(Digests.sha256Of(backup.definitionOf(id).stored().getBytes(UTF_8)))
                    .as("%s", id)
                    .isEqualTo(wanted.path("statement_sha256").asText());
        }
    }
}
