package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.extract.Preview;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.restore.compare.Presence;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions move and mutations wait while a backup is made. */
class BackupUnderChangeTest extends RowCase {
    private static final Action APPLY = Action.APPLY_PENDING;
    private static final Action SKIP = Action.SKIP_PENDING;
    private static final String MOVE = "ALTER TABLE $db.staging MOVE PARTITION 1 TO TABLE $db.main";

    /** In the first case the rows would be lost, and in the second doubled. */
    @ParameterizedTest
    @CsvSource({"main, staging, 1", "staging, main, 1", "main, staging, 0"})
    void rowsThatMoveAreSavedOnce(String readBefore, String readAfter, int partitionOfMain) throws IOException {
        run(
                "CREATE TABLE $db.main (p UInt8, n UInt64) ENGINE = MergeTree PARTITION BY p ORDER BY n",
                "CREATE TABLE $db.staging AS $db.main",
                "INSERT INTO $db.main SELECT " + partitionOfMain + ", number FROM numbers(1000)",
                "INSERT INTO $db.staging SELECT 1, number FROM numbers(500)");
        var moved = new CompletableFuture<Void>();
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after(
                    "`" + readBefore + "` WHERE _partition_id = '" + (readBefore.equals("main") ? partitionOfMain : 1)
                            + "' FORMAT",
                    () -> {
                        run(MOVE);
                        moved.complete(null);
                    });
            proxy.before("`" + readAfter + "` WHERE _partition_id = ", moved::join);

            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                    .requireComplete();
        }

        assertThat(SavedPartition.rowsIn(saved("main").slices())).isEqualTo(1500);
        assertThat(saved("staging").slices()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ALTER TABLE $db.staging ADD COLUMN more UInt8                                               | true  | 501
        SYSTEM REFRESH VIEW $db.fresh; SYSTEM WAIT VIEW $db.fresh                                   | true  | 501
        ALTER TABLE $db.staging MOVE PARTITION 1 TO TABLE $db.main; DROP TABLE $db.staging          | true  | 501
        CREATE TABLE $db.new AS $db.main; ALTER TABLE $db.staging MOVE PARTITION 1 TO TABLE $db.new | false | 1
        """)
    void theWorkOfAnOrdinaryNightPassesAndRowsThatGotAwayDoNot(String meanwhile, boolean complete, long rows)
            throws IOException {
        run(
                "CREATE TABLE $db.main (p UInt8, n UInt64) ENGINE = MergeTree PARTITION BY p ORDER BY n",
                "CREATE TABLE $db.staging AS $db.main",
                "INSERT INTO $db.staging SELECT 1, number FROM numbers(500)",
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "SYSTEM WAIT VIEW $db.fresh");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before("`staging` WHERE _partition_id = '1' FORMAT", () -> run(meanwhile.split("; ", -1)));

            BackupResult result = backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched());

            assertThat(result.info().isComplete()).as(result.info().error()).isEqualTo(complete);
            assertThat(result.rows()).isEqualTo(rows);
        }
    }

    @Test
    void aTableThatIsDroppedBeforeItsPartitionsAreListedIsNotSavedAsEmpty() throws IOException {
        run("CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before("FROM system.parts", () -> run("DROP TABLE IF EXISTS $db.t SYNC"));

            assertThat(backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                            .requireComplete()
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("was dropped during the backup");
        }
        assertThat(saved("t").areSaved()).isFalse();
    }

    @Test
    void aColumnThatAPendingClearHidesIsNotSavedAsZeros() {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT number AS n, 5 AS v FROM numbers(2)",
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t CLEAR COLUMN v IN PARTITION 1 SETTINGS alter_sync = 0, mutations_sync = 0");

        assertThatThrownBy(backUpRows()::requireComplete).hasMessageContainingAll(database + ".t", "KILL MUTATION");
    }

    /** Small partitions get their checksums together, before any of them is read. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
  ALTER TABLE $db.t UPDATE v = 6 WHERE n = 1 SETTINGS mutations_sync = 1 | (2,11)
  INSERT INTO $db.t VALUES (1, 7)                                        | (3,17)
  ALTER TABLE $db.t DROP PARTITION 1; INSERT INTO $db.t VALUES (1, 8)    | (2,13)
  """)
    void aPartitionThatChangesAfterItsChecksumGetsTheFingerprintOfItsSavedRows(String change, String content)
            throws IOException {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT number AS n, 5 AS v FROM numbers(2)");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after("steward_partition", () -> run(change.split("; ", -1)));
            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                    .requireComplete();
        }
        run("DROP TABLE $db.t SYNC");

        apply(restoring("t"), server);

        assertThat(SavedPartition.fingerprintOf(saved("t").slices())).isPresent();
        assertThat(value("SELECT count(), sum(v) FROM $db.t")).isEqualTo(content);
    }

    /** The second update puts the old values back, so a slice with the wrong fingerprint would be reused. */
    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void aSmallSliceThatChangesAfterItsFingerprintIsNotTakenForTheRowsOfThatFingerprint(String engine)
            throws IOException {
        run("CREATE TABLE $db.t ENGINE = " + engine
                + " PARTITION BY n ORDER BY n AS SELECT number AS n, 5 AS v FROM numbers(2)");
        var changed = new AtomicBoolean();
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            Server watched = scratch.connect(proxy.settings());
            proxy.after("steward_hash", () -> {
                if (!changed.getAndSet(true)) {
                    run("ALTER TABLE $db.t UPDATE v = 6 WHERE 1 SETTINGS mutations_sync = 1");
                }
            });
            backUpIncrementally(watched, "first");
            run("ALTER TABLE $db.t UPDATE v = 5 WHERE 1 SETTINGS mutations_sync = 1");
            backUpIncrementally(watched, "second");
            long fetched = proxy.count("FORMAT Native");
            run("OPTIMIZE TABLE $db.t FINAL");
            backUpIncrementally(watched, "merged");
            assertThat(proxy.count("FORMAT Native")).isEqualTo(fetched);
        }

        for (Map.Entry<String, String> sum :
                Map.of("first", "(12)", "second", "(10)", "merged", "(10)").entrySet()) {
            run("DROP TABLE $db.t SYNC");
            backup = repository().open(sum.getKey());
            apply(restoring("t"), server);
            assertThat(value("SELECT sum(v) FROM $db.t")).isEqualTo(sum.getValue());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClearThatBeginsBetweenTheChecksumAndTheRowsFailsTheBackup(boolean endsMeanwhile) throws IOException {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT 0 AS n, 5 AS v",
                "SYSTEM STOP MERGES $db.t");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before(
                    "FORMAT Native",
                    () -> run(
                            "ALTER TABLE $db.t CLEAR COLUMN v IN PARTITION 1 SETTINGS alter_sync = 0, mutations_sync = 0"));
            if (endsMeanwhile) {
                proxy.after(
                        "FORMAT Native",
                        () -> run(
                                "SYSTEM START MERGES $db.t",
                                "ALTER TABLE $db.t DELETE WHERE n = 9 SETTINGS mutations_sync = 1"));
            }
            assertThatThrownBy(
                            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                                    ::requireComplete)
                    .hasMessageContaining("A CLEAR COLUMN began during the read");
        }
        run("KILL MUTATION WHERE database = '$db' SYNC");

        backUpRows().requireComplete();

        run("DROP TABLE $db.t SYNC");
        apply(restoring("t"), server);
        assertThat(value("SELECT sum(v) FROM $db.t")).isEqualTo("(5)");
    }

    @Test
    void zerosThatAClearHasShownDuringTheReadAreNotReusedOnceItIsKilled() throws IOException {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT number AS n, 5 AS v FROM numbers(2)",
                "SYSTEM STOP MERGES $db.t");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after(
                    "steward_partition",
                    () -> run(
                            "ALTER TABLE $db.t CLEAR COLUMN v IN PARTITION 1 SETTINGS alter_sync = 0, mutations_sync = 0"));
            assertThatThrownBy(
                            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                                    ::requireComplete)
                    .hasMessageContaining("KILL MUTATION");
        }
        run("KILL MUTATION WHERE database = '$db' SYNC");

        backUpRows().requireComplete();

        run("DROP TABLE $db.t SYNC");
        apply(restoring("t"), server);
        assertThat(value("SELECT sum(v) FROM $db.t")).isEqualTo("(10)");
    }

    @Test
    void insertsIntoEverNewPartitionsDoNotKeepItFromEnding() throws IOException {
        run("CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS SELECT toUInt64(0) AS n");
        var next = new AtomicInteger();
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after("FORMAT Native", () -> run("INSERT INTO $db.t VALUES (" + next.incrementAndGet() + ")"));

            assertThat(backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                            .requireComplete()
                            .rows())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "SummingMergeTree"})
    void aPendingMutationIsAppliedOnlyToTheRowsThatItHadYetToReach(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt8, v UInt32, note String) ENGINE = " + engine
                        + " PARTITION BY n % 2 ORDER BY n",
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t VALUES (1, 10, 'a'), (2, 10, 'a'), (3, 10, 'a')",
                "ALTER TABLE $db.t DELETE WHERE n = 3 SETTINGS mutations_sync = 0",
                "INSERT INTO $db.t VALUES (3, 1, 'b')",
                "ALTER TABLE $db.t UPDATE v = v + 100 WHERE n IN (1, 3) SETTINGS mutations_sync = 0",
                "INSERT INTO $db.t VALUES (1, 5, 'c')");
        backUpRows().requireComplete();
        run("SYSTEM START MERGES $db.t");
        eventually()
                .until(() -> value("SELECT count() FROM system.mutations WHERE database = '$db' AND NOT is_done")
                        .equals("(0)"));
        String content = "SELECT n, sum(v) FROM $db.t GROUP BY n ORDER BY n";
        String mutated = value(content);
        List<String> definitions = statements(server, database);
        run("DROP TABLE $db.t SYNC");

        assertThatThrownBy(() -> restoring("t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("DELETE WHERE n = 3 (up to 1 row at the time of the backup)")
                .is(offering(Action.SKIP_PENDING));
        apply(restoring("t", APPLY), server);
        assertThat(value(content)).isEqualTo(mutated).isEqualTo("(1,115) (2,10) (3,101)");
        assertThat(statements(server, database)).isEqualTo(definitions);

        apply(restoring("t", SKIP, REPLACE), server);
        assertThat(value(content)).isEqualTo("(1,15) (2,10) (3,11)");
    }

    @Test
    void aMutationThatHasReachedSomePartsIsNotAppliedToThemAgain() {
        run(
                "CREATE TABLE $db.t (n UInt8, v UInt32) ENGINE = MergeTree PARTITION BY n ORDER BY n",
                "CREATE TABLE $db.gate ENGINE = Join(ANY, LEFT, n) AS SELECT 2 AS n, 1 AS closed",
                "INSERT INTO $db.t VALUES (1, 10), (2, 10)",
                "ALTER TABLE $db.t UPDATE v = v + 1 + throwIf(joinGet('$db.gate', 'closed', n) = 1) WHERE 1 SETTINGS mutations_sync = 0, allow_nondeterministic_mutations = 1");
        eventually().until(() -> value("SELECT sum(v) FROM $db.t").equals("(21)"));
        backUpRows().requireComplete();
        run("DROP TABLE $db.t SYNC", "TRUNCATE TABLE $db.gate");

        apply(restoring("t", APPLY), server);

        assertThat(value("SELECT v FROM $db.t")).isEqualTo("(11) (11)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE $db.t ADD INDEX i v TYPE minmax, MATERIALIZE INDEX i     | false | (3,20,3)
            ALTER TABLE $db.t DELETE WHERE n = 77                                | false | (3,20,3)
            ALTER TABLE $db.t MATERIALIZE COLUMN m                               | false | (3,20,3)
            DELETE FROM $db.t WHERE n = 1                                        | true  | (2,10,2)
            ALTER TABLE $db.t DELETE IN PARTITION 2 WHERE 1                      | true  | (1,10,1)
            """)
    void onlyAMutationThatChangesValuesNeedsAChoice(String mutation, boolean needsChoice, String sums) {
        run(
                "CREATE TABLE $db.t (n UInt8, v UInt32, m UInt8 MATERIALIZED n) ENGINE = MergeTree PARTITION BY n ORDER BY n",
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t VALUES (1, 10), (2, 10)",
                mutation + " SETTINGS mutations_sync = 0, alter_sync = 0, lightweight_deletes_sync = 0");
        backUpRows().requireComplete();
        run("DROP TABLE $db.t SYNC");

        assertThat(catchThrowable(() -> restoring("t")) instanceof Refusal).isEqualTo(needsChoice);
        apply(restoring("t", APPLY), server);
        assertThat(value("SELECT sum(n), sum(v), sum(m) FROM $db.t")).isEqualTo(sums);
    }

    @Test
    void aPreviewHasTheRowsOfEveryInsert() {
        run(
                "CREATE TABLE $db.t (n UInt8) ENGINE = MergeTree ORDER BY n",
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t VALUES (1)",
                "INSERT INTO $db.t VALUES (2)",
                "INSERT INTO $db.t VALUES (3)");
        backUpRows();

        assertThat(Preview.of(backup, new TableName(database, "t"), 100, scratchSpace(), Job.unwatched())
                        .rows())
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ReplacingMergeTree", "SummingMergeTree", "AggregatingMergeTree"})
    void aMergingTableIsTheSameOnlyWhileItHasTheBackupsRows(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt64, v SimpleAggregateFunction(sum, UInt64)) ENGINE = " + engine
                        + " ORDER BY n",
                "INSERT INTO $db.t SELECT number, 1 FROM numbers(5000)",
                "INSERT INTO $db.t VALUES (1, 1)");
        backUpRows();
        assertThat(presence()).isEqualTo(Presence.IDENTICAL);
        run("OPTIMIZE TABLE $db.t FINAL");
        assertThat(presence()).isEqualTo(Presence.IDENTICAL);

        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t SELECT number, 1 FROM numbers(3)");
        assertThat(presence()).isEqualTo(Presence.OTHER_ROWS);

        apply(restoring("t", REPLACE), server);
        assertThat(presence()).isEqualTo(engine.startsWith("Replacing") ? Presence.IDENTICAL : Presence.ROWS_UNKNOWN);
    }

    private Presence presence() {
        return Presence.of(backup, scratch.session(), Job.unwatched()).get(ObjectId.of(new TableName(database, "t")));
    }

    static Stream<Arguments> changesDuringBothKindsOfBackup() {
        return Stream.of(
                        "INSERT INTO $db.t VALUES (3, 1000, 7)",
                        "ALTER TABLE $db.t UPDATE v = 6 WHERE p = 3 SETTINGS mutations_sync = 1",
                        "DELETE FROM $db.t WHERE p = 3 AND n < 100",
                        "ALTER TABLE $db.t DROP PARTITION 3",
                        "ALTER TABLE $db.t MOVE PARTITION 3 TO TABLE $db.a")
                .flatMap(change -> Stream.of(Arguments.of(change, false), Arguments.of(change, true)));
    }

    /** The change comes after the group's checksums, and before the one query that reads all its partitions. */
    @ParameterizedTest
    @MethodSource("changesDuringBothKindsOfBackup")
    void partitionsThatShareAQueryAreSavedAsTheyAreAfterAChange(String change, boolean incremental) throws IOException {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY p ORDER BY n AS SELECT number % 12 AS p, number AS n, 5 AS v FROM numbers(600)",
                "CREATE TABLE $db.a AS $db.t");
        String content = "SELECT count(), sum(cityHash64(_table, p, n, v)) FROM merge('$db', '')";
        String before = value(content);
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after(incremental ? "steward_hash" : "steward_partition", () -> run(change));
            Server watched = scratch.connect(proxy.settings());
            (incremental ? backUpIncrementally(watched, "b") : backUpRows(watched, repository(), Job.unwatched()))
                    .requireComplete();
        }
        String after = value(content);

        run("DROP DATABASE $db SYNC");
        apply(restoringAll(), server);
        assertThat(value(content)).isEqualTo(after).isNotEqualTo(before);
    }

    @Test
    void aPartitionThatIsAwayWhileItIsReadIsReadAgain() throws IOException {
        run(
                "CREATE TABLE $db.main ENGINE = MergeTree PARTITION BY p ORDER BY n AS SELECT 1 AS p, number AS n FROM numbers(1000)");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            String reading = "`main` WHERE _partition_id = '1' FORMAT";
            var first = new AtomicBoolean(true);
            proxy.before(reading, () -> {
                if (first.getAndSet(false)) {
                    run("ALTER TABLE $db.main DETACH PARTITION 1");
                }
            });
            proxy.after(reading, () -> run("ALTER TABLE $db.main ATTACH PARTITION 1"));

            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                    .requireComplete();
        }

        assertThat(SavedPartition.rowsIn(saved("main").slices())).isEqualTo(1000);
    }

    @Test
    void aTableThatIsRenamedIntoADatabaseThatHasBeenReadIsNotLeftOutQuietly() throws IOException {
        List<String> both =
                Stream.of(scratch.database(), scratch.database()).sorted().toList();
        scratch.runIn(both.get(1), "CREATE TABLE $db.t (n UInt8) ENGINE = Log");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before(
                    "SHOW CREATE DATABASE `" + both.get(0),
                    () -> scratch.runIn(both.get(1), "RENAME TABLE $db.t TO " + both.get(0) + ".t"));
            var request = new BackupRequest(repository(), "moved", new Selection(both, List.of(), false), Set.of());

            BackupResult result = new BackupMaker(Clock.systemUTC())
                    .make(scratch.connect(proxy.settings()), request, Job.unwatched());

            assertThat(result.coverage().skipped())
                    .singleElement()
                    .asString()
                    .contains("was renamed to " + both.get(0));
        }
    }
}
