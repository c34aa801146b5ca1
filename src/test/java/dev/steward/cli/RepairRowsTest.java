package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Repository;
import dev.steward.engine.EngineLibrary;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.repair.Suggestion;
import dev.steward.repair.Suggestions;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import dev.steward.table.Replication;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairRowsTest extends RepairCase {
    private static final String OLD = "$db.t WHERE id < 5000";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE $db.t DELETE WHERE id % 40 = 0                            | --where=1
            DELETE FROM $db.t WHERE id % 40 = 0                                   | --key=id
            ALTER TABLE $db.t DROP PARTITION 202603                               | --where=1
            ALTER TABLE $db.t UPDATE total = 0, note = '' WHERE id % 40 = 1; DELETE FROM $db.t WHERE id % 40 = 0 | --changed
            ALTER TABLE $db.t UPDATE total = 0 WHERE 1                            | --column=total
            ALTER TABLE $db.t DROP COLUMN total                                   | --column=total
            """)
    void onlyWhatWasLostComesBackWhileAClientInsertsAndUndoTakesItOut(String accident, String option) {
        run(ORDERS, FILL, "CREATE MATERIALIZED VIEW $db.seen ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.t");
        backUp();
        String whole = digest(OLD);
        String uuid = value("SELECT uuid FROM system.tables WHERE database = '$db' AND name = 't'");
        run(accident.split("; ", -1));
        String damaged = digest(OLD);

        var writer = new Writer(embedded.server(), "INSERT INTO " + table + " (id) VALUES (?)", n -> 5000 + n);
        try (writer) {
            writer.await(3);
            rows("repair", option).exits(0);
            assertThat(digest(OLD)).isEqualTo(whole);

            int entries = journalSize();
            rows("repair", option).exits(0);
            assertThat(journalSize()).isEqualTo(entries);

            connected("undo", "--yes").exits(0);
            assertThat(digest(OLD)).isEqualTo(damaged);
        }

        String inserted = String.valueOf(writer.acknowledged().size());
        assertThat(writer.failures()).isEmpty();
        assertThat(value("SELECT (count(), uniqExact(id)) FROM $db.t WHERE id >= 5000"))
                .isEqualTo("(" + inserted + "," + inserted + ")");
        assertThat(value("SELECT count() FROM $db.seen")).isEqualTo(inserted);
        assertThat(value("SELECT uuid FROM system.tables WHERE database = '$db' AND name = 't'"))
                .isEqualTo(uuid);
    }

    @Test
    void viewsProcessTheRowsThatArePutBackIfTheUserAsks() {
        run(
                ORDERS,
                FILL,
                "CREATE TABLE $db.sums (other UInt8, total Int64) ENGINE = SummingMergeTree ORDER BY other",
                "CREATE MATERIALIZED VIEW $db.summing TO $db.sums AS SELECT sum(t.total) AS total FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.seen ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.t");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id < 10");

        rows("repair", "--fire-views").exits(0);
        rows("repair", "--fire-views").exits(0);

        assertThat(
                        value(
                                "SELECT (SELECT count() FROM $db.t), (SELECT sum(total) FROM $db.sums), (SELECT count() FROM $db.seen)"))
                .isEqualTo("(3000,90,10)");
    }

    @Test
    void aColumnRepairLeavesTheOtherColumnsAndRowsOutsideTheCondition() {
        run(ORDERS, "ALTER TABLE $db.t ADD COLUMN gross Int64 MATERIALIZED total + 1", FILL);
        backUp();
        run(
                "ALTER TABLE $db.t UPDATE total = -1, note = 'kept' WHERE id IN (1, 2)",
                "ALTER TABLE $db.t DELETE WHERE id = 3");

        rows("repair", "--column", "total", "--where", "id != 2").exits(0);

        assertThat(value("SELECT arraySort(groupArray((id, total, gross, note))) FROM $db.t WHERE id IN (1, 2, 3)"))
                .isEqualTo("[(1,2,3,'kept'),(2,-1,0,'kept')]");
    }

    @ParameterizedTest
    @CsvSource({"--column=a", "--changed"})
    void aColumnThatIsComputedFromAnEphemeralOneKeepsItsValues(String option) {
        run(
                "CREATE TABLE $db.t (id UInt8, a UInt8, raw String EPHEMERAL, m String MATERIALIZED concat(raw, toString(a)), follows String MATERIALIZED concat(m, toString(a))) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t (id, a, raw) VALUES (1, 1, 'r')");
        backUp();
        run(
                "TRUNCATE TABLE $db.t",
                "ALTER TABLE $db.t ADD COLUMN same String ALIAS raw, ADD COLUMN later String MATERIALIZED concat(raw, toString(a))",
                "ALTER TABLE $db.t ADD COLUMN indirect String MATERIALIZED concat(same, toString(a))",
                "INSERT INTO $db.t (id, a, raw) VALUES (1, 0, 'r')");

        rows("repair", option).exits(0);

        assertThat(value("SELECT (a, m, follows, later, indirect) FROM $db.t"))
                .isEqualTo(option.equals("--changed") ? "(1,'r1','r11','r0','r0')" : "(1,'r0','r01','r0','r0')");
    }

    @Test
    void aKeyThatIsNotUniqueCountsEqualRowsAndAsksWhereItCannotTell() {
        run(
                "CREATE TABLE $db.t (customer UInt8, id UInt8) ENGINE = MergeTree ORDER BY customer",
                "INSERT INTO $db.t VALUES (1, 1), (1, 1), (1, 1), (1, 2), (2, 3), (2, 4)");
        backUp();
        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (1, 1), (1, 2), (2, 4), (2, 5)");

        assertThat(compare()).isEqualTo("missing=2 ambiguous=1 added=1 same=3");
        assertThat(rows("repair").exits(3).err()).contains("is not unique", "--key", "--accept-loss");
        rows("repair", "--key", "id").exits(0);

        assertThat(value("SELECT arraySort(groupArray(id)) FROM $db.t")).isEqualTo("[1,1,1,2,3,4,5]");
    }

    @Test
    void aNewDayIsNotTakenForTheChangedRowsOfALostOne() {
        run(
                "CREATE TABLE $db.t (day UInt8, shop UInt8, total UInt8) ENGINE = MergeTree PARTITION BY day ORDER BY shop",
                "INSERT INTO $db.t SELECT intDiv(number, 3), number % 3, number FROM numbers(9)");
        backUp();
        run("ALTER TABLE $db.t DROP PARTITION 1", "INSERT INTO $db.t SELECT 7, number, 70 FROM numbers(3)");

        assertThat(compare()).isEqualTo("missing=3 added=3 same=6");
        rows("repair", "--changed", "--key", "shop").exits(3);
        rows("repair", "--changed").exits(0);

        assertThat(value("SELECT (count(), sum(total)) FROM $db.t")).isEqualTo("(12,246)");
    }

    @Test
    void aUniqueKeyThatHasMovedToAnotherPartitionIsNotDoubled() {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id IN (1, 2)", "INSERT INTO $db.t VALUES (1, '2026-08-01', 5, 'moved')");

        assertThat(rows("repair").exits(3).err()).contains("has moved to other partitions");
        assertThat(compare("--key", "id")).isEqualTo("missing=1 changed=1 same=2998");
    }

    @Test
    void equalCopiesOfARowAreNotTakenForAMove() {
        run(
                "CREATE TABLE $db.t (id UInt8, note String) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'a')");
        backUp();
        run("ALTER TABLE $db.t DROP COLUMN note", "INSERT INTO $db.t VALUES (1)");

        assertThat(rows("repair", "--column", "note").exits(3).err()).contains("The key (id) is not unique");
    }

    @Test
    void valuesFollowARenameAndAddedColumnsHaveTheirDefaults() {
        run(
                "CREATE TABLE $db.t (id UInt8, at DateTime, price UInt8) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, now(), 100), (2, now(), 200)");
        backUp();
        run(
                "ALTER TABLE $db.t RENAME COLUMN price TO old",
                "ALTER TABLE $db.t ADD COLUMN price UInt8, ADD COLUMN day Date DEFAULT toDate(at)",
                "ALTER TABLE $db.t MODIFY TTL day + INTERVAL 1 YEAR SETTINGS mutations_sync = 2",
                "ALTER TABLE $db.t DELETE WHERE id = 1");

        rows("repair").exits(0);

        assertThat(value("SELECT arraySort(groupArray((id, old, price))) FROM $db.t"))
                .isEqualTo("[(1,100,0),(2,200,0)]");
    }

    @ParameterizedTest
    @CsvSource({"n.c", "n.b"})
    void valuesFollowTheRenameOfANestedMember(String name) {
        run(
                "CREATE TABLE $db.t (id UInt8, n Nested(a UInt8, b UInt8)) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, [1], [10]), (2, [2], [20])");
        backUp();
        run(
                "ALTER TABLE $db.t DROP COLUMN n.b",
                "ALTER TABLE $db.t RENAME COLUMN n.a TO " + name,
                "ALTER TABLE $db.t DELETE WHERE id = 1");

        rows("repair").exits(0);

        assertThat(value("SELECT arraySort(groupArray(" + name + ")) FROM $db.t"))
                .isEqualTo("[[1],[2]]");
    }

    @Test
    void aRolledUpRowThatWasDeletedIsMissing() {
        run(
                "CREATE TABLE $db.t (k UInt8, at DateTime, v UInt8) ENGINE = MergeTree ORDER BY k TTL at + INTERVAL 1 DAY GROUP BY k SET v = sum(v)",
                "INSERT INTO $db.t VALUES (1, now() - INTERVAL 9 DAY, 1), (2, now() - INTERVAL 9 DAY, 2)",
                "OPTIMIZE TABLE $db.t FINAL");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE k = 1");

        assertThat(compare()).isEqualTo("missing=1 same=1");
    }

    @Test
    void aNewerVersionAndATombstoneStand() {
        run(
                "CREATE TABLE $db.t (id UInt8, v UInt8, gone UInt8, note String) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id",
                "INSERT INTO $db.t SELECT number, 1, 0, 'first' FROM numbers(6)",
                "INSERT INTO $db.t SELECT number, 2, number = 5, 'second' FROM numbers(6)");
        backUp();
        run(
                "ALTER TABLE $db.t DELETE WHERE id IN (0, 1, 2, 5)",
                "ALTER TABLE $db.t UPDATE note = 'wrong' WHERE id = 3",
                "INSERT INTO $db.t VALUES (1, 3, 0, 'third'), (2, 3, 1, '')");

        assertThat(compare()).isEqualTo("missing=1 changed=3 newer=2 same=1");
        rows("repair", "--changed").exits(0);

        assertThat(value("SELECT arraySort(groupArray((id, note))) FROM $db.t FINAL"))
                .isEqualTo("[(0,'second'),(1,'third'),(3,'second'),(4,'second')]");
        connected("undo", "--yes").exits(0);
        assertThat(value("SELECT arraySort(groupArray((id, note))) FROM $db.t FINAL"))
                .isEqualTo("[(1,'third'),(3,'wrong'),(4,'second')]");
    }

    @Test
    void withoutAVersionAnInsertAfterTheComparisonStillWins() throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt8, note String) ENGINE = ReplacingMergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'old'), (2, 'old'), (3, 'old')");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id < 3", "INSERT INTO $db.t VALUES (3, 'new')");

        rows("repair", "--changed").exits(3);
        repairAfter(() -> run("INSERT INTO $db.t VALUES (1, 'new')")).exits(0);

        assertThat(value("SELECT arraySort(groupArray((id, note))) FROM $db.t FINAL"))
                .isEqualTo("[(1,'new'),(2,'old'),(3,'new')]");
    }

    @ParameterizedTest
    @CsvSource({"MergeTree, --changed", "ReplacingMergeTree(version), --column=v"})
    void aDefaultThatDiffersAtEachReadStopsNeitherARepairNorItsUndo(String engine, String option) {
        run(
                "CREATE TABLE $db.t (id UInt8, v UInt8, version UInt8) ENGINE = " + engine
                        + " ORDER BY id SETTINGS min_bytes_for_wide_part = 0",
                "INSERT INTO $db.t SELECT number, 1, 1 FROM numbers(100)");
        backUp();
        run(
                "ALTER TABLE $db.t UPDATE v = 0 WHERE id < 10",
                "ALTER TABLE $db.t ADD COLUMN uid UUID DEFAULT generateUUIDv4()",
                "INSERT INTO $db.t VALUES (200, 1, 1, '00000000-0000-0000-0000-000000000007')");
        String state = "SELECT (count(), sum(v), countIf(uid = '00000000-0000-0000-0000-000000000007')) FROM $db.t";

        rows("repair", option).exits(0);
        assertThat(value(state)).isEqualTo("(101,101,1)");

        connected("undo", "--yes").exits(0);
        assertThat(value(state)).isEqualTo("(101,91,1)");
    }

    @Test
    void aWriteAfterTheComparisonIsNoticedInAColumnThatSomePartsLack() throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt8, v UInt8) ENGINE = MergeTree PARTITION BY id ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1)");
        backUp();
        run("ALTER TABLE $db.t UPDATE v = 0 WHERE 1", "ALTER TABLE $db.t ADD COLUMN note String DEFAULT 'old'");

        Result repair = repairAfter(() -> run("ALTER TABLE $db.t UPDATE note = 'new' WHERE id = 1"), "--changed");

        assertThat(repair.exits(3).err()).contains("have been written since");
        assertThat(value("SELECT arraySort(groupArray((v, note))) FROM $db.t")).isEqualTo("[(0,'new'),(0,'old')]");
    }

    @Test
    void rowsThatSomebodyElsePutBackMeanwhileAreNotDoubled() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id < 10");

        assertThat(repairAfter(() -> run("INSERT INTO $db.t VALUES (3, '2026-01-04', 6, 'by hand')"))
                        .exits(3)
                        .err())
                .contains("have been written since");
        assertThat(connected("aside", "list", "--json").json()).isEmpty();
        rows("repair").exits(0);

        assertThat(value("SELECT (count(), anyIf(note, id = 3)) FROM $db.t")).isEqualTo("(3000,'by hand')");
    }

    @Test
    void onlyTheBucketsThatDifferAreCopiedAndUntouchedPartitionsAreNotScanned() throws IOException {
        run(ORDERS, FILL, "ALTER TABLE $db.t DELETE WHERE id = 0");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            assertThat(through(proxy.settings(), argumentsOf("compare"))
                            .exits(0)
                            .json()
                            .path("missing")
                            .asLong())
                    .isEqualTo(1);

            assertThat(proxy.count("toInt64(sum(cityHash64"))
                    .as("scans that sum up rows")
                    .isEqualTo(1);
            assertThat(proxy.count("_partition_id IN ('202601') AND transform("))
                    .as("copies of buckets")
                    .isEqualTo(1);
        }
    }

    @Test
    void aKeyThatRepeatsInABucketThatIsEqualIsNotUnique() {
        run(ORDERS, FILL);
        backUp();
        run(
                "ALTER TABLE $db.t UPDATE total = 0 WHERE id = 1",
                "INSERT INTO $db.t VALUES (9000, '2026-01-01', 0, 'n90')");

        assertThat(compare("--key", "note")).isEqualTo("ambiguous=1 added=2 same=2999");
    }

    @ParameterizedTest
    @CsvSource({"id id, It has a syntax error.", "nope = 1, nope"})
    void aBadConditionIsExplainedWithoutTheQueryAroundIt(String condition, String reason) {
        run(ORDERS, FILL);
        backUp();

        assertThat(rows("compare", "--where", condition).exits(2).err())
                .contains(reason)
                .doesNotContain("_system", "DB::Exception");
    }

    @Test
    void aRenamedTableIsFoundInTheBackupByItsUuid() {
        run(ORDERS, FILL);
        String whole = digest("$db.t");
        backUp();
        run("RENAME TABLE $db.t TO $db.u", "ALTER TABLE $db.u DELETE WHERE id < 10");
        table = database + ".u";

        assertThat(rows("repair").exits(0).err()).doesNotContain("could not check");

        assertThat(digest("$db.u")).isEqualTo(whole);
    }

    @Test
    void aNestedColumnComesBackWithAllItsMembers() {
        run(
                "CREATE TABLE $db.t (id UInt8, n Nested(a UInt8, b String)) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, [1, 2], ['x', 'y'])");
        backUp();
        run("ALTER TABLE $db.t DROP COLUMN n");

        assertThat(rows("repair", "--dry-run").exits(0).out())
                .contains("do not come back: n.a, n.b")
                .doesNotContain("nothing to repair");
        rows("repair", "--column", "n").exits(0);

        assertThat(value("SELECT (n.a, n.b) FROM $db.t")).isEqualTo("([1,2],['x','y'])");
        assertThat(connected("undo", "--dry-run").exits(0).out()).contains("The column n.a is dropped");
        String undo = connected("undo", "--yes", "--json")
                .exits(0)
                .json()
                .path("journal_entry")
                .asText();
        assertThat(value("SELECT groupArray(name) FROM system.columns WHERE database = '$db' AND table = 't'"))
                .isEqualTo("['id']");
        assertThat(connected("undo", undo, "--yes").exits(3).err()).contains("repair it again");
    }

    @ParameterizedTest
    @CsvSource({"--where=1", "--changed"})
    void theUndoOfARepairSpeaksOfARepair(String option) {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1, UPDATE total = 0 WHERE id = 2");
        rows("repair", option).exits(0);
        run("INSERT INTO $db.t VALUES (9000, '2026-01-01', 0, '')");

        assertThat(connected("undo", "--dry-run").exits(0).out().lines().filter(line -> line.startsWith("--")))
                .anyMatch(line -> line.contains("since the repair"))
                .noneMatch(line -> line.matches(".*(restore|append).*"));
    }

    @Test
    void aPurgeNamesEachKindOfUndoThatItEnds() {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1");
        rows("repair").exits(0);
        run("ALTER TABLE $db.t DELETE WHERE id = 2");
        connected("restore", home.resolve("backups").toString(), "b", "--replace", "--yes")
                .exits(0);
        List<String> aside =
                connected("aside", "list", "--json").exits(0).json().findValuesAsText("table");

        assertThat(connected("aside", "purge", "_steward." + aside.get(0), "_steward." + aside.get(1), "--dry-run")
                        .exits(0)
                        .out())
                .contains(
                        "The restore that set them aside can no longer be undone",
                        "and the repair can no longer be undone");
    }

    @Test
    void recoverFinishesARepairAndSaysThatItsViewsWereNotFed() throws IOException {
        run(ORDERS, FILL, "CREATE MATERIALIZED VIEW $db.seen ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.t");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id < 10");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.swallowOnce("DETACH TABLE");
            through(proxy.settings(), argumentsOf("repair", "--fire-views")).exits(1);
        }

        assertThat(connected("recover", "no-such-entry", "--yes").exits(3).err())
                .contains("no unfinished restore");
        assertThat(connected("recover", "--yes").exits(1).err()).contains("materialized views may not have processed");

        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("3000");
        connected("recover", "--dry-run").exits(3);
    }

    @Test
    void theSuggestionForAPartitionNamesItsDetachedParts() {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DETACH PARTITION 202602");
        assertThat(suggestion().map(Suggestion::reason))
                .hasValueSatisfying(reason -> assertThat(reason).contains("202602", "1 detached part", "duplicate"));
    }

    @Test
    void theServersOwnBackupServesToo() {
        run(ORDERS, FILL, "ALTER TABLE $db.t ADD COLUMN later UInt64 DEFAULT id + 1");
        String whole = digest("$db.t");
        run("BACKUP DATABASE $db TO Disk('backups', '" + database + "')", "ALTER TABLE $db.t DELETE WHERE id % 7 = 0");

        connected(
                        "rows",
                        "repair",
                        value("SELECT path FROM system.disks WHERE name = 'backups'"),
                        database,
                        table,
                        "--yes")
                .exits(0);

        assertThat(digest("$db.t")).isEqualTo(whole);
    }

    @Test
    void anAppendWhoseStagedRowsWereDiscardedIsNotTakenForDone() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run("TRUNCATE TABLE $db.t");
        String[] append = {"restore", home.resolve("backups").toString(), "b", "--table", table, "--append", "--yes"};
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.swallowOnce("MOVE PARTITION ID");
            through(proxy.settings(), append).exits(1);
        }
        run("INSERT INTO $db.t VALUES (0, '2026-01-01', 0, 'n0')");
        assertThat(connected(append).err()).contains("Appending would duplicate");

        connected(Stream.concat(Stream.of(append), Stream.of("--accept-loss")).toArray(String[]::new))
                .exits(0);

        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("3001");
    }

    /** The engine has no replicas, so the proxy answers for system.replicas. */
    @Test
    void aReplicaThatIsBehindIsRecognised() throws IOException {
        run(ORDERS, FILL);
        FoundTable plain = FoundTable.required(new TableName(database, "t"), embedded.session());
        var replicated = new FoundTable(
                plain.name(), Replication.fit(plain.definition(), TableEngine.Family.REPLICATED, null, false), true);
        Replicas.requireCurrent(replicated, embedded.session());
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite(
                    "FROM system.replicas",
                    "FROM (SELECT '" + database
                            + "' AS database, 't' AS table, 0 AS is_readonly, 61 AS absolute_delay, '' AS zookeeper_path, 0 AS inserts_in_queue, 0 AS merges_in_queue, 0 AS log_max_index, 0 AS log_pointer, 2 AS total_replicas, 2 AS active_replicas)");

            assertThatThrownBy(() -> Replicas.requireCurrent(
                            replicated, embedded.connect(proxy.settings()).session(Job.unwatched())))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("behind the other replicas");
        }
    }

    private Result repairAfter(Runnable meanwhile, String... options) throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            var once = new AtomicBoolean();
            proxy.before("CREATE DATABASE IF NOT EXISTS", () -> {
                if (!once.getAndSet(true)) {
                    meanwhile.run();
                }
            });
            return through(proxy.settings(), argumentsOf("repair", options));
        }
    }

    @Test
    void aProfileThatGivesNoResultForACountOfNoRowsDoesNotStopARepair() {
        run(ORDERS, FILL);
        backUp();
        String whole = digest("$db.t");
        run("ALTER TABLE $db.t UPDATE total = 0 WHERE id = 7", "ALTER TABLE $db.t DELETE WHERE id = 8");

        through(TestServers.embeddedAs("uncounting"), argumentsOf("repair", "--changed"))
                .exits(0);
        assertThat(digest("$db.t")).isEqualTo(whole);

        run("TRUNCATE TABLE $db.t");
        through(TestServers.embeddedAs("uncounting"), argumentsOf("repair")).exits(0);
        assertThat(digest("$db.t")).isEqualTo(whole);
    }

    @Test
    void aComparisonThatOverlapsAMutationIsNotRepaired() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run("SYSTEM STOP MERGES $db.t", "ALTER TABLE $db.t (DELETE WHERE id < 10) SETTINGS mutations_sync = 0");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after(
                    "system.parts", () -> run("SYSTEM START MERGES $db.t", "ALTER TABLE $db.t DELETE WHERE id = 0"));
            assertThat(through(proxy.settings(), argumentsOf("repair")).exits(3).err())
                    .contains(
                            "A mutation of " + table + " was under way",
                            "mutation_",
                            "(DELETE WHERE id < 10)",
                            "steward activity " + table);
        }
        rows("repair").exits(0);

        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("3000");
    }

    @ParameterizedTest
    @CsvSource({"--column=total", "--changed"})
    void equalCopiesOfARowAllGetTheirValuesBack(String option) {
        run(ORDERS, FILL, "INSERT INTO $db.t SELECT * FROM $db.t WHERE id = 7");
        backUp();
        String whole = digest("$db.t");
        run("ALTER TABLE $db.t UPDATE total = 0 WHERE id < 100");

        rows("repair", option).exits(0);

        assertThat(digest("$db.t")).isEqualTo(whole);
    }

    @Test
    void aRowThatWasLoadedAgainAfterTheBackupGetsItsValuesBackInBothCopies() {
        run(ORDERS, FILL);
        backUp();
        run("INSERT INTO $db.t SELECT * FROM $db.t WHERE id = 7", "ALTER TABLE $db.t UPDATE total = 0 WHERE id < 100");

        rows("repair", "--changed").exits(0);

        assertThat(value("SELECT groupArray(total) FROM $db.t WHERE id = 7")).isEqualTo("[14,14]");
    }

    @Test
    void rowsThatDifferedOnlyInADroppedColumnDoNotGetTheSameValue() {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt8) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (1, 2)");
        backUp();
        run("ALTER TABLE $db.t DROP COLUMN n");

        assertThat(rows("repair", "--column", "n").exits(3).err()).contains("is not unique");
    }

    @Test
    void aRolledUpRowIsMissingAlthoughAnotherGroupHasItsFirstKey() {
        run(
                "CREATE TABLE $db.t (shop UInt8, item UInt8, day Date, n UInt32) ENGINE = MergeTree PARTITION BY day ORDER BY (shop, item) TTL day + INTERVAL 1 DAY GROUP BY shop, item SET n = sum(n)",
                "INSERT INTO $db.t VALUES (1, 1, '2020-01-01', 1), (1, 2, '2020-01-01', 2), (1, 2, '2020-01-02', 4)",
                "OPTIMIZE TABLE $db.t FINAL");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE n = 2");

        assertThat(compare()).isEqualTo("missing=1 same=2");
    }

    @Test
    void aRepairThatChangesNothingSaysWhatTheComparisonCouldNotTell() {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt32) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1000)");
        backUp();
        run("ALTER TABLE $db.t MODIFY COLUMN n UInt8");

        Result result = connected("rows", "repair", home.resolve("backups").toString(), "b", table, "--yes");

        assertThat(result.out() + result.err()).contains("Some values of n in the backup do not fit");
    }

    @Test
    void aPartitionThatWasCancelledIsNotSuggestedForAnAppend() {
        run(
                "CREATE TABLE $db.t (day UInt8, n Int8) ENGINE = SummingMergeTree PARTITION BY day ORDER BY day",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1)");
        backUp();
        run("INSERT INTO $db.t VALUES (2, -1)", "OPTIMIZE TABLE $db.t FINAL");

        assertThat(suggestion()).containsInstanceOf(Suggestion.RepairRows.class);
    }

    private Optional<Suggestion> suggestion() {
        var space = new ScratchSpace(home.resolve("scratch"), new EngineLibrary(home, Map.of()));
        return Suggestions.of(
                Repository.inFolder(home.resolve("backups")).open("b"),
                new TableName(database, "t"),
                Presence.OTHER_ROWS,
                space,
                embedded.session());
    }
}
