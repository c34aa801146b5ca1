package dev.steward.restore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.extract.Preview;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.profile.Secret;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.S3Settings;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows out of ch-backup's data parts. */
class RelayTest extends RestoreCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void encryptedLinkedAndRenamedPartsReachTheServer() throws IOException {
        Backup backup = sample("tar-encrypted").open("incr2");
        String shop = scratch.database();
        String analytics = scratch.database();
        var request = new RestoreRequest(
                backup,
                Stream.concat(
                                ids("shop", "orders", "customers", "events").stream(),
                                ids("analytics", "events", "mv_kinds").stream())
                        .collect(toSet()),
                new Renaming(Map.of("shop", shop, "analytics", analytics), Map.of()),
                RestoreOptions.of(Action.WITH_DEPENDENCIES),
                null,
                OnCluster.NONE,
                Map.of());

        apply(plan(scratch.server(), request), scratch.server());

        assertThat(value("SELECT count(), sum(net), round(sum(gross)) FROM ?", new TableName(shop, "orders")))
                .isEqualTo("(1200,119400,143280)");
        assertThat(value("SELECT count(), countIf(country = 'Japan') FROM ?", new TableName(shop, "customers")))
                .isEqualTo("(50,17)");
        assertThat(value("SELECT count() FROM ?", new TableName(analytics, "events")))
                .isEqualTo("(120)");
        assertThat(value("SELECT count(), sum(n) FROM ?", new TableName(analytics, "mv_kinds")))
                .isEqualTo("(3,300)");
        assertThat(plan(scratch.server(), request).isEmpty()).isTrue();
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"tar-plain, 1", "legacy-encrypted, 1"})
    void aRehearsalCountsWhatChBackupSaved(String sample, int index) throws IOException {
        Repository repository = sample(sample);
        JsonNode expected = Samples.json(Files.readString(folder.resolve("expected.json")))
                .path("backups")
                .get(index);
        Backup backup = repository.open(expected.path("name").asText());

        Rehearsal rehearsal = Rehearsal.of(backup, Set.copyOf(backup.objects()), scratchSpace(), Job.unwatched());

        assertThat(rehearsal.outcomes())
                .filteredOn(outcome -> outcome.verdict() != Rehearsal.Verdict.RESTORED)
                .extracting(outcome -> outcome.id().name())
                .containsExactly("report_defaults");
        expected.path("tables")
                .valueStream()
                .filter(table -> table.path("backup_rows").isNumber()
                        && !InnerTables.isInner(table.path("table").asText()))
                .forEach(table -> assertThat(rehearsal.outcomes())
                        .extracting(Rehearsal.Outcome::id, Rehearsal.Outcome::rows)
                        .contains(tuple(
                                ObjectId.of(new TableName(
                                        table.path("database").asText(),
                                        table.path("table").asText())),
                                table.path("backup_rows").asLong())));
    }

    @Test
    void projectionsDeletesYoungColumnsAndReplicasAreRead() throws IOException {
        String database = scratch.database();
        var table = new TableName(database, "t");
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (id UInt64, s String, INDEX i s TYPE bloom_filter, PROJECTION by_s (SELECT * ORDER BY s)) ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id SETTINGS min_bytes_for_wide_part = 0, lightweight_mutation_projection_mode = 'rebuild', index_granularity = 64",
                "INSERT INTO $db.t SELECT number, toString(number) FROM numbers(1000)",
                "DELETE FROM $db.t WHERE id IN (0, 2)",
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t ADD COLUMN young UInt64 DEFAULT id + 1",
                "INSERT INTO $db.t VALUES (1001, 'new', 0)");
        String content = "SELECT count(), sum(id), sum(young), sum(length(s)) FROM ?";
        String original = value(content, table);
        Backup backup = new PartBackup(folder, scratch)
                .of(table, text -> text.replace("= MergeTree", "= ReplicatedMergeTree('/t', 'r1')"), part -> false);
        scratch.run("DROP TABLE ? SYNC", table);

        apply(
                plan(
                        scratch.server(),
                        new RestoreRequest(
                                backup,
                                ids(database, "t"),
                                Renaming.NONE,
                                RestoreOptions.of(),
                                TableEngine.Family.PLAIN,
                                OnCluster.NONE,
                                Map.of())),
                scratch.server());

        assertThat(value(content, table)).isEqualTo(original);
        assertThat(Preview.of(backup, table, 5, scratchSpace(), Job.unwatched()).rows())
                .hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"MergeTree, '', 7, 28", "ReplacingMergeTree, FINAL, 1, 7"})
    void allPartsOfAPartitionArriveAndTheNewestRowStillWins(String engine, String merged, int rows, int sum)
            throws IOException {
        String database = scratch.database();
        var table = new TableName(database, "t");
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (id UInt8, n UInt8) ENGINE = " + engine + " ORDER BY id",
                "SYSTEM STOP MERGES $db.t");
        for (int n = 1; n <= 7; n++) {
            scratch.run("INSERT INTO ? VALUES (1, ?)", table, n);
        }
        Backup backup = new PartBackup(folder, scratch).of(table, text -> text, part -> false);
        scratch.run("DROP TABLE ? SYNC", table);

        apply(plan(scratch.server(), backup, database, "t"), scratch.server());

        assertThat(value("SELECT count(), sum(n) FROM ? " + merged, table)).isEqualTo("(" + rows + "," + sum + ")");
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void aPartThatWaitedForARenameIsNotRestoredAsZeros() throws IOException {
        String database = scratch.database();
        var table = new TableName(database, "t");
        scratch.runIn(database, "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id, 7 AS before");
        Backup backup =
                new PartBackup(folder, scratch).of(table, text -> text.replace("before", "after"), part -> false);
        scratch.run("DROP TABLE ? SYNC", table);

        assertThatThrownBy(() -> apply(plan(scratch.server(), backup, database, "t"), scratch.server()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("lacks the column after, and holds before");
        assertThat(scratch.tablesIn(database)).isEmpty();
        apply(
                plan(scratch.server(), new RestoreRequest(backup, ids(database, "t"), Action.ACCEPT_LOSS)),
                scratch.server());
        assertThat(value("SELECT * FROM ?", table)).isEqualTo("(1,0)");
    }

    @Test
    void aPartOnAnS3DiskIsNamedAndAChangedByteIsFound() throws IOException {
        String database = scratch.database();
        var table = new TableName(database, "t");
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (id UInt64, s String CODEC(NONE)) ENGINE = MergeTree PARTITION BY id ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'needle'), (2, 'cold')");
        Backup backup = new PartBackup(folder, scratch).of(table, text -> text, part -> part.startsWith("2_"));
        scratch.run("DROP TABLE ? SYNC", table);
        Path tarball = folder.resolve("parts/data/" + database + "/t/1_1_1_0/1_1_1_0.tar");
        Files.writeString(tarball, Files.readString(tarball, ISO_8859_1).replace("needle", "noodle"), ISO_8859_1);

        assertThatThrownBy(() -> plan(scratch.server(), backup, database, "t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("lay on an S3 disk, and the backup does not contain them: 2_2_2_0");
        Plan rest = plan(scratch.server(), new RestoreRequest(backup, ids(database, "t"), Action.ACCEPT_LOSS));
        assertThatThrownBy(() -> apply(rest, scratch.server()))
                .hasMessageContaining("Part 1_1_1_0 of " + table + " in backup parts is damaged");

        assertThat(scratch.tablesIn(database)).doesNotContain("t");
    }

    @Test
    void freeSpaceIsCheckedFirstAndWhatAKilledRunLeftIsRemoved() throws IOException {
        Path root = Samples.chBackup("tar-plain", folder);
        Path catalogue = root.resolve("full1/backup_struct.json");
        Files.writeString(
                catalogue, Files.readString(catalogue).replaceAll("\"bytes\": ?\\d+", "\"bytes\":900000000000000"));
        Path left = Files.createDirectories(
                folder.resolve("scratch/" + ProcessHandle.current().pid() + "-1-x"));
        String shop = scratch.database();
        Plan plan = plan(
                scratch.server(),
                new RestoreRequest(
                        Repository.inFolder(root).open("full1"),
                        ids("shop", "events"),
                        new Renaming(Map.of("shop", shop), Map.of()),
                        RestoreOptions.of(),
                        null,
                        OnCluster.NONE,
                        Map.of()));

        assertThatThrownBy(() -> apply(plan, scratch.server()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("needs 900 TB");

        assertThat(scratch.tablesIn(shop)).isEmpty();
        assertThat(left).doesNotExist();
    }

    private Repository sample(String name) throws IOException {
        return new RepositoryConfig(
                        Samples.chBackup(name, folder).toString(),
                        S3Settings.NONE,
                        Secret.NONE,
                        null,
                        0,
                        folder.resolve("ch-backup.conf"))
                .open(Map.of());
    }

    private String value(String query, TableName table) {
        return scratch.column("SELECT tuple(*) AS v FROM (?)", Sql.of(query, table))
                .get(0);
    }
}
