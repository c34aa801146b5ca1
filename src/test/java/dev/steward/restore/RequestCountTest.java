package dev.steward.restore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Repository;
import dev.steward.archive.Slice;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.Retention;
import dev.steward.clickhouse.Server;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.SavedPartition;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Storage;
import dev.steward.testing.CountingRelay;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over a slow network, the time of work on small tables is its number of requests. Each test counts all that a job sends. */
class RequestCountTest extends RowCase {
    private static final int TABLES = 90;
    private CountingRelay relay;
    private Server counted;

    RequestCountTest() {
        super(Scratch.onMainServer());
    }

    @BeforeEach
    void connect() throws IOException {
        relay = new CountingRelay(TestServers.main(), Duration.ZERO);
        counted = scratch.connect(relay.settings());
    }

    @AfterEach
    void disconnect() throws IOException {
        relay.close();
    }

    @Test
    void smallTablesAreBackedUpComparedAndRestoredInFewRequests() {
        for (int n = 0; n < TABLES; n++) {
            run("CREATE TABLE $db.t" + n + " (n UInt64, s String DEFAULT 'x') ENGINE = "
                    + (n % 2 == 0 ? "MergeTree" : "ReplacingMergeTree")
                    + " ORDER BY n AS SELECT number AS n, 'a' AS s FROM numbers(" + (n + 1) + ")");
        }
        String content = "SELECT count(), sum(cityHash64(_table, n, s)) FROM merge('$db', '')";
        String rows = value(content);

        assertRequestsEach(
                1.5, () -> backUpRows(counted, repository(), Job.unwatched()).requireComplete());
        assertThat(backup.rows().tables().values())
                .allMatch(table -> SavedPartition.fingerprintOf(table.slices()).isPresent());
        var request = new RestoreRequest(backup, RestoreRequest.select(backup, List.of(database), List.of()));
        Runnable findingThemEqual =
                () -> assertThat(plan(counted, request).steps()).isEmpty();
        assertRequestsEach(0.5, findingThemEqual);

        run("DROP DATABASE $db SYNC");
        assertRequestsEach(5, () -> {
            Plan plan = plan(counted, request);
            new PlanRunner(journal()).check(plan, counted, Job.unwatched());
            apply(plan, counted);
        });
        assertThat(value(content)).isEqualTo(rows);
        assertRequestsEach(0.5, findingThemEqual);

        // Without the journal, only the fingerprints can show that the rows are the same.
        LocalFiles.deleteTree(journal().folder());
        assertRequestsEach(0.5, findingThemEqual);
        run("ALTER TABLE $db.t7 UPDATE s = 'y' WHERE n = 3 SETTINGS mutations_sync = 1");
        assertThatThrownBy(findingThemEqual::run).hasMessageStartingWith(database + ".t7 already exists");
    }

    @Test
    void aPartitionTakesAtMostOneRequestAndNoneInAnIncrementThatFindsItUnchanged() {
        run("CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT number AS n FROM numbers("
                + TABLES + ")");
        assertRequestsEach(
                0.5, () -> backUpRows(counted, repository(), Job.unwatched()).requireComplete());
        run("DROP TABLE $db.t SYNC");
        assertRequestsEach(2, () -> apply(plan(counted, new RestoreRequest(backup, ids(database, "t"))), counted));

        assertRequestsEach(0.5, () -> backUpIncrementally(counted, "first"));
        assertRequestsEach(
                0.5,
                () -> assertThat(backUpIncrementally(counted, "second").rows()).isEqualTo(TABLES));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void partitionsThatShareAQueryGetTheirOwnRowsInTheirOrder(boolean incremental) {
        String wide =
                IntStream.range(0, 130).mapToObj(n -> ", c" + n + " UInt8").collect(joining());
        run(
                "CREATE TABLE $db.t (p UInt8, k UInt32, v LowCardinality(String), a Array(Nullable(String))" + wide
                        + ") ENGINE = ReplacingMergeTree PARTITION BY p ORDER BY k",
                "SYSTEM STOP MERGES $db.t");
        for (String version : List.of("old", "new")) {
            run("INSERT INTO $db.t (p, k, v, a) SELECT number % " + TABLES + ", number, '" + version
                    + "', [NULL, toString(k)] FROM (SELECT number, number AS k FROM numbers(200 * " + TABLES + "))");
        }
        String content = "SELECT count(), countIf(v = 'new'), sum(cityHash64(p, k, toString(a))) FROM $db.t FINAL";
        String rows = value(content);

        Runnable full = () -> backUpRows(counted, repository(), Job.unwatched()).requireComplete();
        assertRequestsEach(0.5, incremental ? () -> backUpIncrementally(counted, "first") : full);

        assertThat(backup.rows().pieces())
                .hasSize(TABLES)
                .allMatch(piece -> piece.partition().rows() == 400);
        run("DROP TABLE $db.t SYNC");
        apply(plan(counted, new RestoreRequest(backup, ids(database, "t"))), counted);
        assertThat(value(content)).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void anIncrementReadsTheChangedPartitionsTogetherAndSharesThoseThatWereOnlyMerged(String engine) {
        run("CREATE TABLE $db.t ENGINE = " + engine + " PARTITION BY n % " + TABLES
                + " ORDER BY n AS SELECT number AS n, 'old' AS s FROM numbers(10 * " + TABLES + ")");
        backUpIncrementally(counted, "first");
        List<Slice> earlier = slices();
        run(
                "ALTER TABLE $db.t UPDATE s = 'new' WHERE n % 3 = 0 SETTINGS mutations_sync = 1",
                "OPTIMIZE TABLE $db.t FINAL");
        String content = "SELECT count(), sum(cityHash64(n, s)) FROM $db.t";
        String rows = value(content);

        assertRequestsEach(0.5, () -> backUpIncrementally(counted, "second"));

        assertThat(slices()).hasSize(TABLES).filteredOn(earlier::contains).hasSize(TABLES * 2 / 3);
        run("DROP TABLE $db.t SYNC");
        apply(plan(counted, new RestoreRequest(backup, ids(database, "t"))), counted);
        assertThat(value(content)).isEqualTo(rows);
    }

    @Test
    void partitionsThatAreTooLargeInMemoryToShareAQueryAreReadOneByOne() {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n % 10 ORDER BY n AS SELECT number AS n, repeat('x', 4000) AS s FROM numbers(10000)");

        assertThat(backUpRows(counted, repository(), Job.unwatched())
                        .requireComplete()
                        .rows())
                .isEqualTo(10_000);

        run("DROP TABLE $db.t SYNC");
        apply(plan(counted, new RestoreRequest(backup, ids(database, "t"))), counted);
        assertThat(value("SELECT uniqExact(n) = count() AND sum(length(s)) = 40000000 FROM $db.t"))
                .contains("1");
    }

    @Test
    void aSmallCdcTableIsCheckedInOneRequest() {
        for (int n = 0; n < TABLES; n++) {
            run(
                    "CREATE TABLE $db.t" + n + " ENGINE = ReplacingMergeTree(_streamkap_ts_ms) ORDER BY id"
                            + " AS SELECT number AS id, toInt64(5000 + id) AS _streamkap_ts_ms, toInt64(4000) AS _streamkap_source_ts_ms FROM numbers(3)");
        }
        assertRequestsEach(1.5, () -> {
            List<CdcTable> tables = CdcTables.all(counted.session(Job.unwatched())).stream()
                    .filter(table -> table.name().database().equals(database))
                    .toList();
            assertThat(ScanResult.ofAll(tables, counted, ScanLimits.DEFAULT, Job.unwatched()))
                    .hasSize(TABLES)
                    .allMatch(result -> result.found().orElseThrow().lag().toMillis() == 1002);
        });
    }

    @Test
    void eachFurtherBackupInARepositoryCostsTheSame() {
        run("CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
        List<Integer> calls =
                Stream.of(3, 6, 9).map(this::storageCallsToAddOneAndPrune).toList();

        assertThat(calls.get(2) - calls.get(1)).isPositive().isEqualTo(calls.get(1) - calls.get(0));
    }

    private List<Slice> slices() {
        return backup.rows().pieces().stream()
                .flatMap(piece -> piece.files().stream())
                .toList();
    }

    private int storageCallsToAddOneAndPrune(int backups) {
        var calls = new AtomicInteger();
        Storage files = new FolderStorage(folder.resolve("of" + backups));
        var repository = new Repository(
                (Storage) java.lang.reflect.Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Storage.class}, (self, method, arguments) -> {
                            calls.incrementAndGet();
                            return method.invoke(files, arguments);
                        }),
                null,
                false);
        IntStream.range(0, backups).forEach(n -> backUpIncrementally(counted, repository, "b" + n));
        calls.set(0);

        backUpIncrementally(counted, repository, "last");
        Job job = Job.unwatched();
        BackupDeletion.of(
                        repository,
                        new Retention(1, 0)
                                .judge(
                                        repository.list(job),
                                        repository.integrityCheck(job),
                                        repository::coverageOf,
                                        Instant.now()))
                .apply(journal(), job);

        assertThat(repository.list(job)).hasSize(1);
        return calls.get();
    }

    /** A connection that has been idle is dropped, so a busy machine may need a few more than there are threads. */
    private void assertRequestsEach(double most, Runnable work) {
        relay.take();
        work.run();
        CountingRelay.Counts counts = relay.take();

        assertThat(counts.requests()).isBetween(1, (int) (most * TABLES));
        assertThat(counts.connections()).isLessThan(TABLES / 2);
    }
}
