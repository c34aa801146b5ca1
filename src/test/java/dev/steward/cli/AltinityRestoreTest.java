package dev.steward.cli;

import static dev.steward.testing.AltinitySamples.edit;
import static dev.steward.testing.AltinitySamples.unpack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Repository;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.AltinitySamples;
import dev.steward.testing.S3Server;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores the backups that Altinity's clickhouse-backup wrote, and compares the rows with those of the source. */
class AltinityRestoreTest extends CliCase {
    private static final JsonNode EXPECTED = Samples.json(Samples.text("archive/altinity/expected.json"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "local, full, first, 8",
        "local, second, second, 5",
        "local, third, third, 5",
        "remote, full, first, 8",
        "remote, second, second, 5",
        "remote, third, third, 5",
        "compressed, gzip, first, 2",
        "compressed, bzip2, first, 2",
        "compressed, xz, first, 2",
        "compressed, zstd, first, 2",
        "compressed, br, first, 2",
        "compressed, sz, first, 2",
        "layouts, directory, first, 2",
        "layouts, by-size, first, 2",
        "layouts, no-projections, first, 2",
        "layouts, two-disks, first, 1",
        "embedded, local, first, 2",
        "embedded, directory, first, 2",
        "embedded, in-tar, first, 2",
        "embedded, zstd, first, 2",
        "embedded, by-size, first, 2",
        "embedded, increment, second, 2"
    })
    void everyTableComesBackWithItsRows(String sample, String name, String state, int tables) throws IOException {
        requireAllRows(withoutStoragePolicy(unpack(sample, folder), name), name, state, tables);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "in-tar", "zstd"})
    void theEmbeddedModeHasTheRowsOfALogTable(String name) throws IOException {
        var into = new TableName(scratch.database(), "t");

        restore(unpack("embedded", folder), name, "--table", "library.journal", "--as", into.toString())
                .exits(0);

        assertThat(scratch.column("SELECT toString((count(), sum(id), any(line))) AS v FROM ?", into))
                .containsExactly("(60,1770,'line')");
    }

    @Test
    void aChangedTypeInAPartStopsTheRestore() throws IOException {
        Path root = unpack("local", folder);
        edit(
                root.resolve("full/shadow/library/loans/default/202602_2_2_0/columns.txt"),
                "Decimal(9, 2)",
                "Decimal(9, 3)");
        String database = scratch.database();

        Result result = restore(root, "full", "--table", "library.loans", "--as", database + ".t")
                .exits(1);

        assertThat(result.out() + result.err()).contains("fee Decimal(9, 3)", "columns.txt");
        assertThat(scratch.tablesIn(database)).isEmpty();
    }

    @Test
    void partsFromBeforeAChangeOfTypeGiveTheValuesOfTheServer() throws IOException {
        String database = scratch.database();

        restore(
                        unpack("altered", folder),
                        "altered",
                        "--database",
                        "altered",
                        "--map-database",
                        "altered:" + database,
                        "--pending",
                        "skip")
                .exits(0);

        assertThat(scratch.column(
                        "SELECT toString((kind, code, day, at, fine, total, yes, finalizeAggregation(state), pair, doc.n, marks.v)) AS v FROM ?",
                        new TableName(database, "in_place")))
                .containsExactly(
                        "('bee',1,'2024-10-04','2026-01-01 09:00:00','2026-01-01 09:00:00.125',7,true,([1],[2]),(3,'s'),4,['v'])");
        assertThat(scratch.column("SELECT toString(fee) AS v FROM ?", new TableName(database, "waiting")))
                .containsExactly("1.25");
    }

    @ParameterizedTest
    @ValueSource(strings = {"object-disk", "directory-o", "increment"})
    void theConfigurationLeadsToTheCopiesOfPartsOnAnObjectDisk(String name) throws IOException {
        Path root = unpack("objects", folder);
        String bucket = S3Server.newBucket();
        AltinitySamples.upload(withoutStoragePolicy(root.resolve("backups"), name), bucket, "backups/01");
        AltinitySamples.upload(root.resolve("objects"), bucket, "objects/01");
        Path config = Files.writeString(
                folder.resolve("config.yml"),
                "{general: {remote_storage: s3}, s3: {bucket: %s, path: 'backups/{shard}', object_disk_path: 'objects/{shard}', endpoint: '%s', force_path_style: true, access_key: %s, secret_key: '%s'}}"
                        .formatted(bucket, S3Server.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY.reveal()));
        environment.put("HOME", home.toString());
        var into = new TableName(scratch.database(), "t");

        connected(
                        "restore",
                        "",
                        name,
                        "--altinity-config",
                        config.toString(),
                        "--macro",
                        "shard=01",
                        "--table",
                        "tiers.offloaded",
                        "--as",
                        into.toString(),
                        "--yes")
                .exits(0);

        assertThat(scratch.column("SELECT toString(arraySort(groupArray(id))) AS v FROM ?", into))
                .containsExactly("[0,1,2,3,4,5,6,7,8,9]");
    }

    @Test
    void aPendingDeleteNeedsADecisionAndSparesLaterRows() throws IOException {
        Path root = unpack("remote", folder);
        var into = new TableName(scratch.database(), "t");

        assertThat(restore(root, "full", "--table", "pending.deleting", "--as", into.toString())
                        .exits(3)
                        .err())
                .contains("DELETE WHERE", "--pending");
        restore(root, "full", "--table", "pending.deleting", "--as", into.toString(), "--pending", "apply")
                .exits(0);

        assertThat(scratch.column(
                        "SELECT concat(s, ' ', toString(count()), ' ', toString(min(id))) AS v FROM ? GROUP BY s ORDER BY s",
                        into))
                .containsExactly("first 10 10", "second 5 0");
    }

    @Test
    void aPendingDeleteOfAReplicatedTableCanOnlyBeSkipped() throws IOException {
        Path root = unpack("remote", folder);
        edit(root.resolve("full/metadata/pending/deleting.json"), "mutation_2.txt", "0000000000");
        var into = new TableName(scratch.database(), "t");

        restore(root, "full", "--table", "pending.deleting", "--as", into.toString(), "--pending", "apply")
                .exits(3);
        restore(root, "full", "--table", "pending.deleting", "--as", into.toString(), "--pending", "skip")
                .exits(0);

        assertThat(scratch.column("SELECT toString(count()) AS v FROM ?", into)).containsExactly("25");
    }

    @Test
    void aPendingRenameGivesTheValuesWithoutAQuestion() throws IOException {
        var into = new TableName(scratch.database(), "t");

        restore(unpack("remote", folder), "full", "--table", "pending.renamed", "--as", into.toString())
                .exits(0);

        assertThat(scratch.column("SELECT toString(countIf(after = id + 100)) AS v FROM ?", into))
                .containsExactly("20");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gaps   | object-disk   | tiers.offloaded | lay on the s3 disk bucket
            gaps   | broken-part   | tiers.offloaded | were broken, and clickhouse-backup left them out: 1_2_2_0
            gaps   | skipped-disk  | tiers.cooled    | all on disk cold
            gaps   | schema-upload | library.books   | were never uploaded: all_1_1_0_2
            local  | two-disks     | tiers.cooled    | backup/two-disks on the server's disk cold
            remote | full          | library.journal | saves only the rows of MergeTree tables
            """)
    void rowsThatTheBackupLacksAreNamedAndNothingIsRestored(String sample, String name, String table, String words)
            throws IOException {
        Path root = withoutStoragePolicy(unpack(sample, folder), name);
        String database = scratch.database();

        assertThat(restore(root, name, "--table", table, "--as", database + ".t")
                        .exits(3)
                        .err())
                .contains(table, words);

        assertThat(scratch.tablesIn(database)).isEmpty();
        assertThat(steward("backup", "verify", root.toString(), name).out()).contains(table, words);
    }

    @Test
    void thePartsThatAreThereComeBackOnceTheLossIsAccepted() throws IOException {
        Path root = withoutStoragePolicy(unpack("gaps", folder), "skipped-disk");
        var into = new TableName(scratch.database(), "t");

        Result result =
                restore(root, "skipped-disk", "--table", "tiers.cooled", "--as", into.toString(), "--accept-loss");

        assertThat(result.out() + result.err()).contains("all on disk cold");
        assertThat(scratch.column("SELECT toString(id) AS v FROM ? ORDER BY id", into))
                .containsExactly("0", "2", "4", "6", "8");
    }

    @Test
    void aMissingBaseIsNamedBeforeAnythingIsRestored() throws IOException {
        Path root = unpack("remote", folder);
        LocalFiles.deleteTree(root.resolve("full"));
        String database = scratch.database();

        assertThat(restore(root, "third", "--table", "library.books", "--as", database + ".t")
                        .exits(3)
                        .err())
                .contains("the base backup full, which is missing");

        assertThat(scratch.tablesIn(database)).isEmpty();
        steward("backup", "verify", root.toString(), "third").exits(1);
    }

    @Test
    void aChainInS3IsListedVerifiedAndRestored() throws IOException {
        Path root = unpack("remote", folder);
        String bucket = S3Server.newBucket();
        AltinitySamples.upload(root, bucket, "shard1");
        environment.putAll(Map.of(
                "HOME", home.toString(),
                "AWS_ENDPOINT_URL", S3Server.endpoint(),
                "AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY.reveal()));
        String repository = "s3://" + bucket + "/shard1";
        var into = new TableName(scratch.database(), "t");

        JsonNode listed =
                steward("backup", "list", repository, "--json").exits(0).json();
        steward("backup", "verify", repository, "third").exits(0);
        connected("restore", repository, "third", "--table", "library.books", "--as", into.toString(), "--yes")
                .exits(0);

        assertThat(listed.findValuesAsText("name")).containsExactly("third", "second", "schema", "full");
        assertThat(listed.findValuesAsText("format")).hasSize(4).containsOnly("altinity");
        assertThat(scratch.column("SELECT toString(count()) AS v FROM ?", into)).containsExactly("260");
    }

    private void requireAllRows(Path root, String name, String state, int tables) {
        Backup backup = Repository.inFolder(root).open(name);
        var arguments = new ArrayList<>(List.of("--allow-incomplete", "--pending", "skip"));
        var targets = new HashMap<String, String>();
        for (DatabaseEntry database : backup.databases()) {
            targets.put(database.name(), scratch.database());
            arguments.addAll(List.of(
                    "--database",
                    database.name(),
                    "--map-database",
                    database.name() + ":" + targets.get(database.name())));
        }

        restore(root, name, arguments.toArray(String[]::new)).exits(0);

        int compared = 0;
        for (JsonNode table : EXPECTED.get(state)) {
            var source = new TableName(
                    table.get("database").asText(), table.get("table").asText());
            if (backup.table(source).isPresent()) {
                assertThat(scratch.column(
                                "SELECT concat(toString(count()), ' ', toString(sum(cityHash64(formatRow('TSV', *))))) AS v FROM ?"
                                        + (table.get("final").asBoolean() ? " FINAL" : ""),
                                new TableName(targets.get(source.database()), source.table())))
                        .as("%s", source)
                        .containsExactly(table.get("rows").asText() + " "
                                + table.get("hash").asText());
                compared++;
            }
        }
        assertThat(compared).isEqualTo(tables);
    }

    private Result restore(Path root, String name, String... arguments) {
        return connected(Stream.concat(Stream.of("restore", root.toString(), name, "--yes"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** The test server has only one disk for tables. */
    private static Path withoutStoragePolicy(Path root, String name) throws IOException {
        for (Path table : LocalFiles.list(root.resolve(name + "/metadata/tiers"), ".json")) {
            edit(table, "storage_policy = 'tiered', ", "");
        }
        return root;
    }
}
