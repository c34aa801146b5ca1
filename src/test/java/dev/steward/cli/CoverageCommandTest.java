package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.activity.RepositoryTables;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageCommandTest extends RepairCase {
    private static final String PLAIN = " (n UInt64) ENGINE = MergeTree ORDER BY n";

    private String repository;

    @BeforeEach
    void createTable() {
        repository = home.resolve("backups").toString();
        run(ORDERS, FILL);
    }

    @Test
    void listsEachTableThatStoresRowsAndFailsUntilAllAreProtected() {
        run(
                "CREATE VIEW $db.plain AS SELECT 1",
                "CREATE TABLE $db.nothing (n UInt8) ENGINE = Null",
                "CREATE MATERIALIZED VIEW $db.ids ENGINE = Log AS SELECT id FROM $db.t");
        backUp();
        assertThat(statuses(0)).containsOnly(Map.entry("t", "protected"), Map.entry("ids", "protected"));
        assertThat(coverage("--json", "--max-age", "0s").exits(1).json().findValuesAsText("status"))
                .containsOnly("outdated");

        run("CREATE TABLE $db.defined" + PLAIN);
        connected("backup", "create", repository, "--name", "definitions", "--database", database)
                .exits(0);
        run("CREATE TABLE $db.fresh" + PLAIN);

        assertThat(statuses(1))
                .containsOnly(
                        Map.entry("t", "protected"),
                        Map.entry("ids", "protected"),
                        Map.entry("defined", "definition_only"),
                        Map.entry("fresh", "unprotected"));
        assertThat(line("t").get("backup").asText()).isEqualTo("b");
        assertThat(Instant.parse(line("t").get("backed_up_at").asText())).isAfter(Instant.EPOCH);
        assertThat(line("fresh").get("backup").isNull()).isTrue();
        Result text = coverage().exits(1);
        assertThat(text.out()).contains("2 of 4 tables are protected.");
        assertThat(text.err()).contains(database + ".fresh");
        environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());
        assertThat(through(TestServers.embeddedAs("readonly"), "coverage", repository, "--database", database)
                        .out())
                .contains("2 of 4 tables");
    }

    @Test
    void aRenamedTableKeepsItsBackupsAndATableThatIsCreatedAnewHasNone() {
        backUp();
        run("RENAME TABLE $db.t TO $db.renamed", "CREATE TABLE $db.t" + PLAIN);

        assertThat(statuses(1)).containsOnly(Map.entry("renamed", "protected"), Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("another table of this name");
    }

    @Test
    void aRestoredTableIsProtectedAndWhatWasSetAsideIsNotListed() {
        backUp();
        run("INSERT INTO $db.t (id) VALUES (9000)");
        connected("restore", repository, "b", "--table", table, "--replace", "--yes")
                .exits(0);
        assertThat(statuses(0)).containsOnly(Map.entry("t", "protected"));
        assertThat(connected("coverage", repository).out()).contains(table).doesNotContain("_aside_", "_steward.");

        connected("restore", repository, "b", "--table", table, "--as", database + ".copy", "--yes")
                .exits(0);
        run("DROP TABLE $db.t SYNC");
        connected("restore", repository, "b", "--table", table, "--yes").exits(0);
        assertThat(statuses(1)).containsOnly(Map.entry("t", "protected"), Map.entry("copy", "unprotected"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatWasRestoredFromAnotherTableLosesTheBackupsOfItsName(boolean dropped) {
        run("CREATE TABLE $db.other AS $db.t", "INSERT INTO $db.other (id) VALUES (9000)");
        backUp();
        if (dropped) {
            run("DROP TABLE $db.t SYNC");
        }

        String entry = connected(
                        "restore",
                        repository,
                        "b",
                        "--table",
                        database + ".other",
                        "--as",
                        table,
                        "--replace",
                        "--yes",
                        "--json")
                .exits(0)
                .json()
                .path("journal_entry")
                .asText();

        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"), Map.entry("other", "protected"));
        connected("undo", entry, "--yes").exits(0);
        assertThat(statuses(0)).hasSize(dropped ? 1 : 2);
    }

    @Test
    void theTargetOfARefreshableViewKeepsItsBackupsThroughARefresh() {
        run(
                "CREATE TABLE $db.target" + PLAIN,
                "CREATE MATERIALIZED VIEW $db.refreshed REFRESH EVERY 1 YEAR TO $db.target EMPTY AS SELECT id AS n FROM $db.t");
        backUp();
        run("SYSTEM REFRESH VIEW $db.refreshed", "SYSTEM WAIT VIEW $db.refreshed");

        assertThat(statuses(0)).containsEntry("target", "protected");
    }

    @Test
    void theServersOwnBackupsCountByUuidAndOnlyWithAllPartitions() {
        run(
                "CREATE TABLE $db.whole" + PLAIN,
                "INSERT INTO $db.whole VALUES (1)",
                "CREATE TABLE $db.replaced AS $db.whole");
        String written = value("SELECT toUnixTimestamp(now())");
        eventually().until(() -> !value("SELECT toUnixTimestamp(now())").equals(written));
        run(
                "BACKUP TABLE $db.whole, TABLE $db.replaced, TABLE $db.t PARTITION '202601' TO Disk('backups', '$db/b')",
                "CREATE OR REPLACE TABLE $db.replaced" + PLAIN);
        repository = NativeFiles.diskOf(embedded.server()).resolve(database).toString();

        assertThat(statuses(1))
                .containsOnly(
                        Map.entry("whole", "protected"),
                        Map.entry("replaced", "unprotected"),
                        Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("202602, 202603");
    }

    @Test
    void aBackupThroughARowPolicyDoesNotCount() {
        try {
            run(
                    "CREATE DATABASE steward_filtered_dba",
                    "CREATE TABLE steward_filtered_dba.t" + PLAIN + " AS SELECT * FROM numbers(200)");
            database = "steward_filtered_dba";
            through(
                            TestServers.embeddedAs("filtered_dba"),
                            "backup",
                            "create",
                            repository,
                            "--database",
                            database,
                            "--rows",
                            "--allow-incomplete")
                    .exits(0);

            assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
            assertThat(line("t").get("reason").asText()).contains("row policy");
        } finally {
            run("DROP DATABASE IF EXISTS steward_filtered_dba SYNC");
        }
    }

    @Test
    void aRepositoryThatCannotBeReadLeavesTheOtherTablesUnknown() {
        backUp();
        String unmounted = home.resolve("unmounted").toString();
        assertThat(coverage(unmounted).exits(1).err()).contains(unmounted).doesNotContain("not protected");

        run("CREATE TABLE $db.fresh" + PLAIN);
        assertThat(coverage(unmounted, "--json").exits(1).json().findValuesAsText("status"))
                .containsExactly("unknown", "protected");
    }

    @Test
    void showsTheChecksOfABackupAndDoesNotCountOneThatFailed() throws IOException {
        backUp();
        assertThat(line("t").get("verified_at").isNull()).isTrue();
        steward("backup", "verify", repository, "b").exits(0);
        steward("backup", "rehearse", Path.of(repository, "b").toString(), "b").exits(0);
        assertThat(line("t").get("verified_at").isTextual()).isTrue();
        assertThat(line("t").get("rehearsed_at").isTextual()).isTrue();

        try (Stream<Path> files = Files.walk(Path.of(repository, "b", "rows"))) {
            Files.writeString(files.filter(Files::isRegularFile).findFirst().orElseThrow(), "damaged");
        }
        steward("backup", "verify", repository, "b").exits(1);
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("failed its verification");

        Files.writeString(
                LocalFiles.list(home.resolve("checks"), "verified.json").get(0), "{\"format\": 2}");
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unknown"));
    }

    @Test
    void aBackupOfAnotherServerOnTheSameHostDoesNotCountAlthoughItsTableHasTheSameUuid() {
        String uuid = value("SELECT uuid FROM system.tables WHERE database = '$db' AND name = 't'");
        try (Engine shard = TestServers.startOwn(home.resolve("shard"));
                Server other = TestServers.connect(shard.settings())) {
            Stream.of("CREATE DATABASE " + database, "CREATE TABLE " + table + " UUID '" + uuid + "'" + PLAIN)
                    .map(Sql::foreign)
                    .forEach(other.session(Job.unwatched())::execute);
            through(shard.settings(), "backup", "create", repository, "--database", database, "--rows")
                    .exits(0);
            through(shard.settings(), "coverage", repository).exits(0);
        }
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("of another server");
    }

    @Test
    void damageThatCannotBeMarkedPutsTheOtherIncrementsInDoubt() throws IOException {
        Path slice = sliceSharedByAAndB();
        byte[] sound = Files.readAllBytes(slice);
        Files.write(slice, new byte[sound.length]);
        // Root may write anywhere, so a file stands in the way of the marks' folder.
        Files.createFile(Path.of(repository, "steward.shared", "retired"));

        steward("backup", "verify", repository, "b").exits(1);

        assertThat(statuses(1)).containsOnly(Map.entry("t", "unknown"));
        assertThat(line("t").get("reason").asText()).contains("Backup a may share a damaged file with backup b");

        Files.write(slice, sound);
        steward("backup", "verify", repository, "a").exits(0);
        assertThat(statuses(0)).containsOnly(Map.entry("t", "protected"));
    }

    @Test
    void noBackupCountsThatSharesADamagedOrMissingSlice() throws IOException {
        Path slice = sliceSharedByAAndB();
        steward("backup", "verify", repository, "a").exits(0);
        connected("coverage", Path.of(repository, "a").toString(), "--database", database)
                .exits(0);
        byte[] sound = Files.readAllBytes(slice);

        Files.write(slice, new byte[sound.length]);
        steward("backup", "rehearse", repository, "b").exits(1);
        steward("backup", "delete", repository, "b", "--yes").exits(0);
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("Backup a lacks", "missing or damaged");

        Files.write(slice, sound);
        steward("backup", "verify", repository, "a").exits(0);
        assertThat(statuses(0)).containsOnly(Map.entry("t", "protected"));

        Repository opened = Repository.inFolder(Path.of(repository));
        RepositoryTables earlier = RepositoryTables.read("", opened, null, Job.unwatched());
        Files.delete(slice);
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
        assertThat(RepositoryTables.read("", opened, earlier, Job.unwatched()).tables())
                .singleElement()
                .satisfies(saved -> assertThat(saved.held().lack()).contains("missing or damaged"));
    }

    @Test
    void anIncrementOfTheServerCountsOnlyWithItsBase() throws IOException {
        run(
                "BACKUP TABLE $db.t TO Disk('backups', '$db/full')",
                // The increment then has a statement of its own, and opens without its base.
                "ALTER TABLE $db.t ADD COLUMN more UInt8",
                "BACKUP TABLE $db.t TO Disk('backups', '$db/later') SETTINGS base_backup = Disk('backups', '$db/full')");
        repository = NativeFiles.diskOf(embedded.server()).resolve(database).toString();
        assertThat(statuses(0)).containsOnly(Map.entry("t", "protected"));

        Path moved = Path.of(repository + "-moved");
        Files.move(Path.of(repository, "full"), moved);
        assertThat(statuses(1)).containsOnly(Map.entry("t", "unprotected"));
        assertThat(line("t").get("reason").asText()).contains("needs the base full");
        coverage("--base", moved.toString()).exits(0);
    }

    @Test
    void aTableCanBeMarkedAsNeedingNoBackup() {
        backUp();
        String cache = database + ".cache";
        run("CREATE TABLE $db.cache" + PLAIN);
        connected("coverage", "--needs-no-backup", cache, "--dry-run").exits(0);
        connected("coverage", "--needs-no-backup", cache, "--read-only").exits(3);
        connected("coverage", "--needs-no-backup", cache + "_typo").exits(1);
        assertThat(statuses(1)).containsEntry("cache", "unprotected");

        connected("coverage", "--needs-no-backup", cache).exits(0);
        run("CREATE OR REPLACE TABLE $db.cache" + PLAIN);
        assertThat(statuses(0)).containsEntry("cache", "not_needed");

        connected("coverage", "--needs-backup", cache).exits(0);
        assertThat(statuses(1)).containsEntry("cache", "unprotected");
    }

    @Test
    void writesPrometheusTextAlsoWhenItFails() throws IOException {
        backUp();
        run("CREATE TABLE $db.`say \"hi\"`" + PLAIN);
        Path file = home.resolve("steward.prom");

        coverage("--prometheus", file.toString()).exits(1);

        String labels = "{database=\"" + database + "\",table=";
        assertThat(Files.readString(file))
                .contains(
                        "# TYPE steward_coverage_protected gauge\n",
                        "steward_coverage_tables{status=\"unprotected\"} 1\n",
                        "steward_coverage_protected" + labels + "\"t\"} 1\n",
                        "steward_coverage_protected" + labels + "\"say \\\"hi\\\"\"} 0\n",
                        "steward_coverage_backup_timestamp_seconds" + labels + "\"t\"} "
                                + Instant.parse(line("t").get("backed_up_at").asText())
                                        .getEpochSecond())
                .endsWith("\n");
        assertThat(coverage("--prometheus", "-").exits(1).out().lines())
                .allMatch(text -> text.matches("(# (HELP|TYPE) )?steward_coverage_.*"));
    }

    @Test
    void takesTheSavedRepositoriesAndRefusesMistakes() {
        backUp();
        connected("coverage").exits(2);
        coverage("--max-age", "36").exits(2);
        assertThat(coverage("--database", "steward_test_typo").exits(1).err())
                .contains("no database steward_test_typo");

        steward("repository", "save", "nightly", repository).exits(0);
        assertThat(connected("coverage", "--database", database, "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("repository"))
                .containsExactly("saved:nightly");
    }

    private Path sliceSharedByAAndB() {
        for (String name : List.of("a", "b")) {
            connected("backup", "create", repository, "--name", name, "--database", database, "--incremental")
                    .exits(0);
        }
        Path folder = Path.of(repository);
        return folder.resolve(new FolderStorage(folder).keys("steward.shared").get(0));
    }

    private Map<String, String> statuses(int exitCode) {
        return coverage("--json")
                .exits(exitCode)
                .json()
                .valueStream()
                .collect(toMap(
                        line -> line.get("table").asText(),
                        line -> line.get("status").asText()));
    }

    private JsonNode line(String name) {
        return coverage("--json")
                .json()
                .valueStream()
                .filter(line -> line.get("table").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Result coverage(String... more) {
        return connected(Stream.of(List.of("coverage", repository), List.of(more), List.of("--database", database))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }
}
