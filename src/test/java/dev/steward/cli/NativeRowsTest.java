package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.CountingStorage;
import dev.steward.testing.NativeFiles;
import dev.steward.workbench.Workbench;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of backups that the embedded engine writes during the test. */
class NativeRowsTest extends NativeCase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ADD COLUMN c UInt8 DEFAULT 7 | 4, 5, 6 | ([(1,2,0),(4,5,6)])
            DROP COLUMN b                | 4       | ([(1),(4)])
            MODIFY COLUMN b String       | 4, 'x'  | ([(1,'2'),(4,'x')])
            """)
    void aMemoryTableWithAlteredColumnsComesBackAsItShowed(String command, String later, String rows) {
        run(
                "CREATE TABLE $db.m (a UInt8, b UInt8) ENGINE = Memory",
                "INSERT INTO $db.m VALUES (1, 2)",
                "ALTER TABLE $db.m " + command,
                "INSERT INTO $db.m VALUES (" + later + ")",
                "BACKUP TABLE $db.m TO Disk('backups', '$db')");

        restore(disk, database, "--table", database + ".m", "--as", database + ".copy")
                .exits(0);

        assertThat(Stream.of("m", "copy"))
                .map(table -> value("SELECT arraySort(groupArray(tuple(*))) FROM $db." + table))
                .containsOnly(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".tar", ".tar.gz"})
    void theServerDoesNotEscapeTheNameOfAProjection(String ending) {
        String name = database + ending;
        run(
                "CREATE TABLE $db.p (n UInt8, PROJECTION `größe` (SELECT count()), PROJECTION `by day: a-b 100%` (SELECT sum(n))) ENGINE = MergeTree ORDER BY n",
                "INSERT INTO $db.p VALUES (1), (2)",
                "CREATE TABLE $db.q ENGINE = MergeTree ORDER BY n AS SELECT 7 AS n",
                "BACKUP TABLE $db.p, TABLE $db.q TO Disk('backups', '" + name + "')");

        steward("backup", "verify", disk.toString(), name).exits(0);
        restore(disk, name, "--table", database + ".p", "--as", database + ".p2")
                .exits(0);
        restore(disk, name, "--table", database + ".q", "--as", database + ".q2")
                .exits(0);

        assertThat(value("SELECT count(), sum(n) FROM $db.p2")).isEqualTo("(2,3)");
        assertThat(value("SELECT count(), sum(n) FROM $db.q2")).isEqualTo("(1,7)");
    }

    @Test
    void theEnginesDefaultDatabaseTakesATable() {
        String target = "default." + database;
        run("BACKUP TABLE $db.t TO Disk('backups', '$db')");
        try {
            restore(disk, database, "--table", database + ".t", "--as", target).exits(0);
            assertThat(value("SELECT count(), countIf(h = cityHash64(n)) FROM " + target))
                    .isEqualTo("(100000,100000)");

            run("INSERT INTO " + target + " VALUES (0, 0)");
            assertThat(restore(disk, database, "--table", database + ".t", "--as", target, "--replace")
                            .exits(3)
                            .err())
                    .contains("cannot be set aside");
        } finally {
            run("DROP TABLE IF EXISTS " + target + " SYNC");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tuple()",
                "toYYYYMM(day)",
                "day",
                "name",
                "(n % 2, name, day)",
                "toStartOfDay(toDateTime(day, 'Asia/Tokyo'))"
            })
    void partitionsHaveTheValuesAndRowsThatTheServerShows(String key) {
        run(
                "CREATE TABLE $db.p (n UInt8, day Date, name LowCardinality(String)) ENGINE = MergeTree PARTITION BY "
                        + key + " ORDER BY n",
                "SYSTEM STOP MERGES $db.p",
                "INSERT INTO $db.p VALUES (1, '2026-01-02', 'it''s'), (2, '2026-02-03', 'b')",
                "INSERT INTO $db.p VALUES (3, '2026-01-02', 'it''s')",
                "BACKUP TABLE $db.p TO Disk('backups', '$db.tar.gz')");

        assertThat(partitionsOf(database + ".tar.gz", "p"))
                .containsExactlyInAnyOrderElementsOf(embedded.column(
                        "SELECT concat(partition, ' ', toString(sum(rows))) AS v FROM system.parts WHERE database = ? AND table = 'p' GROUP BY partition",
                        database));
    }

    @Test
    void rowsThatADeleteHasHiddenAreNotCounted() {
        run("DELETE FROM $db.t IN PARTITION 1 WHERE n = 1", "BACKUP TABLE $db.t TO Disk('backups', '$db')");

        assertThat(partitionsOf(database, "t")).containsExactly("0 50000", "1 null");
    }

    @Test
    void lightweightUpdatesAreRefusedOnlyWhereTheBackupShowsThem() {
        run(
                "CREATE TABLE $db.p (n UInt8, v UInt8) ENGINE = MergeTree ORDER BY n SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
                "INSERT INTO $db.p VALUES (1, 1)",
                "SYSTEM STOP MERGES $db.p",
                "BACKUP TABLE $db.p TO Disk('backups', '$db-unknown')",
                "UPDATE $db.p SET v = 2 WHERE n = 1",
                "ALTER TABLE $db.p APPLY PATCHES SETTINGS mutations_sync = 0",
                "BACKUP TABLE $db.p TO Disk('backups', '$db')");
        String table = database + ".p";

        Result unknown = restore(disk, database + "-unknown", "--table", table, "--as", table + "1")
                .exits(0);
        assertThat(unknown.out() + unknown.err())
                .contains("allows lightweight updates")
                .doesNotContain("Warning");
        assertThat(steward("backup", "verify", disk.toString(), database)
                        .exits(0)
                        .out())
                .contains("lacks lightweight updates of " + table);
        assertThat(restore(disk, database, "--table", table, "--as", table + "2")
                        .exits(3)
                        .err())
                .contains("lacks lightweight updates", "--allow-incomplete");
        restore(disk, database, "--table", table, "--as", table + "2", "--allow-incomplete")
                .exits(0);
        assertThat(value("SELECT * FROM $db.p2")).isEqualTo("(1,1)");
    }

    /** A server begins a rename only after the one before it, so the two mutations are added to its backup. */
    @Test
    void pendingRenamesAreFollowedInTheOrderOfTheirNumbers() throws IOException {
        run(
                "CREATE TABLE $db.p ENGINE = MergeTree ORDER BY tuple() AS SELECT 7 AS a",
                "BACKUP TABLE $db.p AS d.p TO Disk('backups', '$db') SETTINGS deduplicate_files = 0");
        new NativeFiles()
                .withAll("", disk.resolve(database))
                .with(
                        "metadata/d/p.sql",
                        "CREATE TABLE d.p (`c` UInt8) ENGINE = MergeTree ORDER BY tuple() SETTINGS index_granularity = 8192")
                .with("data/d/p/mutations/9.txt", "block number: 9\ncommands: (RENAME COLUMN a TO b)\n")
                .with("data/d/p/mutations/10.txt", "block number: 10\ncommands: (RENAME COLUMN b TO c)\n")
                .writeTo(home.resolve("renames"));

        restore(home, "renames", "--table", "d.p", "--as", database + ".copy").exits(0);

        assertThat(value("SELECT c FROM $db.copy")).isEqualTo("(7)");
    }

    @Test
    void aCompressedTarIsReadTwiceAndKeepsAboutOnePartOnTheDisk() throws IOException {
        run(
                "CREATE TABLE $db.p (n UInt64, h UInt64) ENGINE = MergeTree PARTITION BY n % 2 ORDER BY n",
                "SYSTEM STOP MERGES $db.p");
        IntStream.range(0, 6)
                .forEach(at -> run("INSERT INTO $db.p SELECT number, cityHash64(number) FROM numbers(" + at * 50_000
                        + ", 50000)"));
        IntStream.range(0, 8)
                .forEach(at -> run("CREATE TABLE $db." + (char) ('g' + at)
                        + " ENGINE = MergeTree ORDER BY n AS SELECT number + " + at + " AS n FROM numbers(9)"));
        run("DROP TABLE $db.t SYNC", "BACKUP DATABASE $db TO Disk('backups', '$db.tar.zst')", "DROP DATABASE $db SYNC");
        var storage = new CountingStorage(new FolderStorage(disk));
        Backup backup = new Repository(storage, null, false).open(database + ".tar.zst");
        Workbench workbench = Wiring.workbench(environment, Clock.systemUTC());
        var peak = new AtomicLong();
        var job = new Job(progress -> LocalFiles.list(workbench.scratch().folder(), "")
                .forEach(engine -> peak.accumulateAndGet(
                        Stream.ofNullable(engine.resolve("announced").toFile().listFiles())
                                .flatMap(Stream::of)
                                .mapToLong(File::length)
                                .sum(),
                        Math::max)));

        workbench
                .plans()
                .apply(
                        Restorer.plan(
                                new RestoreRequest(backup, Set.copyOf(backup.objects())),
                                workbench.journal(),
                                workbench.scratch(),
                                embedded.server(),
                                job),
                        embedded.server(),
                        job);

        List<DataPart> parts = backup.dataOf(new TableName(database, "p")).parts();
        assertThat(value("SELECT count(), countIf(h = cityHash64(n)) FROM $db.p"))
                .isEqualTo("(300000,300000)");
        assertThat(storage.bytesRead()).isLessThanOrEqualTo(2 * Files.size(disk.resolve(database + ".tar.zst")));
        assertThat(parts).hasSize(12);
        assertThat(peak.get()).isBetween(1L, 2 * parts.get(0).bytes());
    }

    private List<String> partitionsOf(String backup, String table) {
        return steward("backup", "partitions", disk.toString(), backup, database + "." + table, "--json")
                .exits(0)
                .json()
                .valueStream()
                .map(partition -> partition.path("value").asText() + " "
                        + partition.path("rows").asText())
                .toList();
    }
}
