package dev.steward.restore;

import static dev.steward.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.app.Wiring;
import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.archive.Slice;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.SliceSizes;
import dev.steward.cli.Cli;
import dev.steward.cli.Terminal;
import dev.steward.job.Job;
import dev.steward.rows.SavedPartition;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.Samples;
import dev.steward.testing.TestServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an incremental backup reuses, and what it must not. */
class IncrementTest extends IncrementCase {
    private static final String EVENTS =
            "INSERT INTO $db.t SELECT number, number % 50, toDateTime('2026-01-01', 'UTC') + intDiv(number, 7), hex(sipHash128(number)) FROM numbers(%s)";

    private void createEvents(String keys, int rows) {
        run("CREATE TABLE $db.t (id UInt64, tenant UInt32, time DateTime, text String) ENGINE = MergeTree " + keys);
        insertEvents(0, rows);
    }

    private void insertEvents(int from, int rows) {
        run(EVENTS.replace("%s", from + ", " + rows));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ORDER BY (tenant, time)",
                "ORDER BY id",
                "ORDER BY text",
                "PARTITION BY tenant % 2 ORDER BY tuple()"
            })
    void onePercentAppendedAndMergedCostsAtMostThreePercent(String keys) {
        createEvents(keys, 200_000);
        BackupResult first = increment();
        String before = contentOf("t");
        insertEvents(200_000, 2000);
        run("OPTIMIZE TABLE $db.t FINAL");

        BackupResult second = increment();

        assertThat(first.contents()).endsWith("(all new)");
        assertThat(second.info().addedBytes()).isLessThan(first.info().bytes() * 3 / 100);
        assertThat(SavedPartition.fingerprintOf(saved("t").slices())).isPresent();
        backup = repository().open("b1");
        restoreCopy();
        assertThat(contentOf("copy")).isEqualTo(before);
        repository().delete(first.info());
        backup = repository().open("b2");
        backup.verify(Job.unwatched()).requireSound();
        assertRestores();
    }

    @Test
    void anUnchangedPartitionIsNotScannedAndAMergedOneIsNotSent() {
        createEvents("ORDER BY id", 20_000);
        run("DELETE FROM $db.t WHERE id = 5");
        increment();
        List<Slice> first = files();
        String table = "FROM `" + database + "`.`t`";
        long queries = proxy.count(table + " WHERE");
        long fetches = proxy.count(FETCH);

        increment();
        assertThat(queries).isPositive().isEqualTo(proxy.count(table + " WHERE"));
        assertThat(files()).isEqualTo(first);

        run("OPTIMIZE TABLE $db.t FINAL");
        increment();
        assertThat(proxy.count(FETCH)).isEqualTo(fetches);
        assertThat(files()).isEqualTo(first);
        assertRestores();
    }

    @Test
    void everyChangeOfAValueIsNoticed() {
        run(
                """
        CREATE TABLE $db.t (id UInt64, n Nullable(UInt8), f Float64, a String, b String, list Array(Array(UInt8)), j JSON, d Dynamic,
            s AggregateFunction(uniqExact, UInt64), pad String)
        ENGINE = MergeTree ORDER BY id SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1""",
                "INSERT INTO $db.t SELECT number, NULL, 0, 'ab', 'c', [[1], []], '{\"k\": 1}', 1, initializeAggregation('uniqExactState', number), hex(sipHash128(number)) FROM numbers(5000)");
        increment();
        String update = "ALTER TABLE $db.t UPDATE %s WHERE id = 700 SETTINGS mutations_sync = 1";
        for (String change : List.of(
                update.formatted("n = 0"),
                update.formatted("f = -0.0"),
                update.formatted("f = nan"),
                update.formatted("a = 'a', b = 'bc'"),
                update.formatted("list = [[], [1]]"),
                update.formatted("j = '{\"k\": \"1\"}'"),
                update.formatted("d = '1'::Dynamic"),
                update.formatted("s = initializeAggregation('uniqExactState', id + 1)"),
                "INSERT INTO $db.t SELECT t.* FROM $db.t AS t, numbers(2) AS twice WHERE id = 700",
                "DELETE FROM $db.t WHERE id = 701",
                "UPDATE $db.t SET a = 'patched' WHERE id = 702")) {
            List<Slice> before = files();
            run(change);

            increment();

            assertThat(before.stream().filter(slice -> !files().contains(slice)))
                    .as(change)
                    .hasSize(1);
        }
        assertRestores();
    }

    @Test
    void anotherColumnListTypeOrServerVersionReusesNothing() {
        createEvents("ORDER BY id", 3000);
        increment();
        for (String change :
                List.of("MODIFY COLUMN tenant Int32", "ADD COLUMN more UInt8", "RENAME COLUMN text TO words")) {
            run("ALTER TABLE $db.t " + change);
            assertThat(increment().info().reusedBytes()).as(change).isZero();
        }
        assertRestores();
        proxy.rewrite("version()", "'26.6.1.1'");
        assertThat(increment().info().reusedBytes()).isZero();
    }

    @Test
    void aDefaultThatIsComputedOnReadingIsNeverTakenFromTheParts() {
        createEvents("ORDER BY id", 3000);
        run(
                "CREATE TABLE $db.names (id UInt64, name String) ENGINE = Join(ANY, LEFT, id)",
                "ALTER TABLE $db.t ADD COLUMN name String DEFAULT joinGet('$db.names', 'name', id)");
        increment();
        run("INSERT INTO $db.names VALUES (7, 'seven')");

        assertThat(increment().info().reusedBytes()).isPositive();
        restoreCopy();
        assertThat(value("SELECT name FROM $db.copy WHERE id = 7")).isEqualTo("('seven')");
    }

    @Test
    void theOrderOfRowsWithOneKeyCounts() {
        run(
                "CREATE TABLE $db.t (id UInt64, text String) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1",
                "INSERT INTO $db.t SELECT number, hex(sipHash128(number)) FROM numbers(5000) WHERE number != 9",
                "INSERT INTO $db.t VALUES (9, 'on')",
                "INSERT INTO $db.t VALUES (9, 'off')");
        increment();
        run("OPTIMIZE TABLE $db.t FINAL", "INSERT INTO $db.t VALUES (9, 'on')");

        assertThat(newShare(increment())).isLessThan(0.3);
        assertThat(SavedPartition.rowsIn(saved("t").slices())).isEqualTo(5001);
        restoreCopy();
        assertThat(value("SELECT text FROM $db.copy FINAL WHERE id = 9")).isEqualTo("('on')");
        assertThat(contentOf("copy FINAL")).isEqualTo(contentOf("t FINAL"));
    }

    @Test
    void rowsThatCollapseStayInOneSliceAndInTheirOrder() {
        run(
                "CREATE TABLE $db.t (f Float64, id UInt64, time DateTime, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY (id, f) SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1",
                "INSERT INTO $db.t SELECT 0, number, cityHash64(number) % 1000000, 1 FROM numbers(5000)",
                "INSERT INTO $db.t SELECT 0, number, cityHash64(number) % 1000000, -1 FROM numbers(5000)",
                "INSERT INTO $db.t SELECT 0, number, cityHash64(number, 1) % 1000000, 1 FROM numbers(2500)");
        increment();

        assertThat(files()).hasSizeGreaterThan(3);
        restoreCopy();
        assertThat(contentOf("copy FINAL")).isEqualTo(contentOf("t FINAL")).startsWith("(2500,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        UInt64                         | 18446744073709551615 - number
        Int64                          | toInt64(number) - 1500
        Date                           | toDate(0) + number * 20
        Date32                         | toDate32('1900-01-01') + number * 45
        DateTime('Europe/Berlin')      | toDateTime('2025-10-26 00:00:00', 'UTC') + number * 3
        DateTime64(3, 'Asia/Tokyo')    | fromUnixTimestamp64Milli(toInt64(number) * 7 - 9000)
        UUID                           | reinterpretAsUUID(sipHash128(number))
        LowCardinality(String)         | if(number % 9 = 0, '', repeat(toString(sipHash128(number)), 8))
        FixedString(16)                | sipHash128(number)
        """)
    void everyKindOfColumnCutsTheRowsExactly(String type, String value) {
        run(
                "CREATE TABLE $db.t (`k ?` " + type + ", text String) ENGINE = ReplacingMergeTree ORDER BY `k ?`",
                "INSERT INTO $db.t SELECT " + value + ", hex(sipHash128(number)) FROM numbers(3000)");
        increment();
        List<Slice> first = files();
        run("OPTIMIZE TABLE $db.t FINAL");
        increment();

        assertThat(first)
                .hasSizeGreaterThan(3)
                .allMatch(slice -> slice.proof() != null)
                .isEqualTo(files());
        assertRestores();
    }

    @Test
    void rowsThatAPolicyHidAreReadOnceTheyAreVisible() {
        run("DROP DATABASE IF EXISTS steward_filtered SYNC", "CREATE DATABASE steward_filtered");
        database = "steward_filtered";
        try {
            run(
                    "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT number AS id, toUInt8(number = 7) AS gone, hex(sipHash128(number)) AS text FROM numbers(3000)");
            increment();
            BackupRequest filtered =
                    request(repository(), "filtered").allowing(BackupRequest.Permission.INCOMPLETE, true);

            assertThat(make(filtered, SMALL, scratch.connect(TestServers.embeddedAs("filtered")))
                            .rows())
                    .isEqualTo(2999);
            assertThat(saved("t").areKnownToBePartial()).isTrue();
            assertThat(increment().rows()).isEqualTo(3000);
        } finally {
            run("DROP DATABASE $db SYNC");
        }
    }

    @Test
    void restrictedUsersMakeIncrementsToo() {
        createEvents("ORDER BY id", 3000);
        for (String user : List.of("readonly", "meddling", "constrained")) {
            insertEvents(10_000 + user.length() * 100, 10);
            BackupResult result =
                    make(request(repository(), user), SMALL, scratch.connect(TestServers.embeddedAs(user)));
            assertThat(result.info().reusedBytes() > 0).isEqualTo(!user.equals("readonly"));
        }
        assertRestores();
    }

    @Test
    void aTableWithoutPartsAndAPendingMutationAreReadWhole() {
        createEvents("ORDER BY id", 3000);
        run("CREATE TABLE $db.log ENGINE = Log AS SELECT 1 AS n");
        increment();
        run("SYSTEM STOP MERGES $db.t", "ALTER TABLE $db.t DELETE WHERE id < 10 SETTINGS mutations_sync = 0");

        assertThat(increment().info().reusedBytes()).isZero();
        assertThat(saved("t").pending()).hasSize(1);
        assertThat(SavedPartition.rowsIn(saved("log").slices())).isOne();
    }

    @Test
    void aRejectedScanIsNamedAndTheRowsAreStillSaved() {
        createEvents("ORDER BY id", 3000);
        proxy.addTo(SCAN, "max_memory_usage=1&max_untracked_memory=0");

        BackupResult result = new BackupMaker(Clock.systemUTC(), SMALL)
                .make(scratch.connect(proxy.settings()), request(repository(), "b"), Job.unwatched());

        assertThat(result.requireComplete().warnings())
                .anyMatch(warning -> warning.contains("Steward read whole partitions of " + database + ".t"));
        backup = repository().open("b");
        assertRestores();
    }

    @Test
    void backupsUnderOtherKeysShareNothingAndShowNoValues() throws IOException {
        createEvents("ORDER BY id", 3000);
        Path root = folder.resolve("backups");
        Supplier<Repository> underNewKey =
                () -> Repository.at(root, new BackupKey(BackupKey.newSecret(), BackupKey.USUAL_CHUNK));
        Repository one = underNewKey.get();
        increment(one);

        assertThat(increment(underNewKey.get()).info().reusedBytes()).isZero();
        assertThat(increment(one).info().reusedBytes()).isPositive();
        assertRestores();
        String hash = files().get(0).proof().hash();
        var contents = new ArrayList<String>();
        for (String key : new FolderStorage(folder).keys("backups")) {
            contents.add(Files.readString(folder.resolve(key), ISO_8859_1));
        }
        assertThat(contents).doesNotHaveDuplicates().noneMatch(content -> content.contains(hash));
    }

    @Test
    void damagedSlicesAreReadAgain() throws IOException {
        createEvents("ORDER BY id", 5000);
        increment();
        List<Path> slices = files().stream()
                .map(slice -> folder.resolve("backups").resolve(slice.key()))
                .toList();
        Files.delete(slices.get(0));
        Files.write(slices.get(1), new byte[3]);
        increment();
        backup.verify(Job.unwatched()).requireSound();

        Files.write(slices.get(3), new byte[(int) Files.size(slices.get(3))]);
        assertThat(backup.verify(Job.unwatched()).faults())
                .singleElement()
                .asString()
                .contains("has been altered");

        assertThat(increment().info().reusedBytes()).isPositive();
        assertRestores();
    }

    @Test
    void aDamagedSliceThatAPruneFindsIsReadAgain() throws IOException {
        createEvents("ORDER BY id", 5000);
        increment();
        Path slice = folder.resolve("backups").resolve(files().get(0).key());
        Files.write(slice, new byte[(int) Files.size(slice)]);

        assertThat(repository().integrityCheck(Job.unwatched()).test(backup.info()))
                .isFalse();

        increment();
        assertRestores();
    }

    @Test
    void aLargePartitionOfAFullBackupIsSlicedInItsOwnFolderAndRestoredInParallel() throws IOException {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT number AS id, randomString(1000) AS text FROM numbers(20000)");
        make(
                request(repository(), "full").incrementally(false),
                new SliceSizes(4_000_000, 4_000_000, 10_000_000),
                server);
        assertThat(files()).hasSizeGreaterThan(4).allMatch(slice -> slice.bytes() < 8_000_000);
        assertThat(folder.resolve("backups").toFile().list()).containsExactly("full");
        assertThat(increment().info().reusedBytes()).isZero();

        backup = Repository.at(Files.move(folder.resolve("backups/full"), folder.resolve("moved")), null)
                .open("moved");
        server = scratch.connect(proxy.settings());
        var inserts = new CountDownLatch(2);
        proxy.before("`text`) FORMAT Native", () -> {
            inserts.countDown();
            eventually().until(() -> inserts.getCount() == 0);
        });

        assertRestores();
        assertThat(inserts.getCount()).isZero();
    }

    @Test
    void everyCommandReadsAnIncrementWhoseBaseIsGone() {
        createEvents("ORDER BY id", 60_000);
        String backups = folder.resolve("backups").toString();
        String table = database + ".t";
        steward("backup create " + backups + " --incremental --name a --no-globals --database " + database);
        insertEvents(60_000, 10);
        JsonNode made =
                steward("backup create " + backups + " --incremental --name b --no-globals --database " + database);
        steward("backup prune " + backups + " --keep-weekly 1");
        String whole = contentOf("t");
        run("DELETE FROM $db.t WHERE id IN (3, 60005)");

        assertThat(made.path("added_bytes").asLong())
                .isBetween(1L, made.path("bytes").asLong() / 50);
        assertThat(steward("backup list " + backups).findValuesAsText("name")).containsExactly("b");
        assertThat(steward("backup preview " + backups + " b " + table).toString())
                .contains(value("SELECT text FROM $db.t WHERE id = 0").substring(2, 34));
        assertThat(steward("backup rehearse " + backups + " b").toString()).contains("60010");
        assertThat(steward("rows compare " + backups + " b " + table)
                        .path("missing")
                        .asLong())
                .isEqualTo(2);
        steward("rows repair " + backups + " b " + table);
        assertThat(contentOf("t")).isEqualTo(whole);
    }

    private JsonNode steward(String line) {
        var environment = new HashMap<>(TestServers.environment(folder.resolve("home")));
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = new Cli(
                        Wiring.workbench(environment, Clock.systemUTC()),
                        environment,
                        new Terminal(
                                new BufferedReader(Reader.nullReader()),
                                new PrintWriter(out),
                                new PrintWriter(err),
                                false),
                        (destination, access) -> {})
                .run((line + " --json --yes --uri " + TestServers.uriOf(TestServers.embedded())).split(" ", -1));
        assertThat(exitCode).as(err.toString()).isZero();
        return Samples.json(out.toString());
    }
}
