package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose merges add up, aggregate or cancel the rows of a key. */
class RepairMergedKeysTest extends RepairCase {
    private static final String ROWS = "SELECT arraySort(groupArray((id, n))) FROM $db.t FINAL";

    @Test
    void aKeyThatWasSummedToZeroIsNotLost() {
        run(
                "CREATE TABLE $db.t (id UInt8, n Int64) ENGINE = SummingMergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 100), (2, 2)");
        backUp();
        run("INSERT INTO $db.t VALUES (1, -100)", "OPTIMIZE TABLE $db.t FINAL");

        assertThat(compare()).isEqualTo("changed=1 newer=1 same=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SummingMergeTree", "CollapsingMergeTree(n)"})
    void aDroppedPartitionIsMissingAndACancelledOneIsNot(String engine) {
        run(
                "CREATE TABLE $db.t (day Date, n Int8) ENGINE = " + engine + " PARTITION BY day ORDER BY day",
                "INSERT INTO $db.t VALUES ('2026-01-01', 1), ('2026-01-02', 1), ('2026-01-03', 1)");
        backUp();
        run(
                "ALTER TABLE $db.t DROP PARTITION '2026-01-01'",
                "INSERT INTO $db.t VALUES ('2026-01-02', -1)",
                "OPTIMIZE TABLE $db.t FINAL",
                "SYSTEM FLUSH LOGS");

        assertThat(compare()).startsWith("missing=1 ").endsWith("same=1");
        rows("repair", "--where", "day != '2026-01-02'").exits(0);

        assertThat(value("SELECT arraySort(groupArray(toDayOfMonth(day))) FROM $db.t"))
                .isEqualTo("[1,3]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM $db.t WHERE _peerdb_is_deleted = 1",
                "ALTER TABLE $db.t MODIFY TTL toDate(id) WHERE _peerdb_is_deleted = 1; ALTER TABLE $db.t REMOVE TTL",
                "CREATE TABLE $db.u AS $db.t; INSERT INTO $db.u SELECT * FROM $db.t WHERE id = 2; EXCHANGE TABLES $db.t AND $db.u; DROP TABLE $db.u SYNC"
            })
    void aTombstoneOfACdcToolThatWasPurgedIsNotTakenForALoss(String purge) {
        run(
                "CREATE TABLE $db.t (id UInt8, _peerdb_version UInt8, _peerdb_is_deleted UInt8) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1, 0), (2, 1, 0)");
        backUp();
        run("INSERT INTO $db.t VALUES (1, 2, 1)", "OPTIMIZE TABLE $db.t FINAL");
        run(purge.split("; ", -1));

        assertThat(compare()).isEqualTo("ambiguous=1 same=1");
    }

    @Test
    void aSetThatAMergeHasReorderedHasNotChanged() {
        String insert =
                "INSERT INTO $db.t SELECT number % 3, groupUniqArrayState(cityHash64(number % SIZE)), groupUniqArray(cityHash64(number % SIZE)) FROM numbers(2000) GROUP BY 1";
        run(
                "CREATE TABLE $db.t (id UInt8, a AggregateFunction(groupUniqArray, UInt64), b SimpleAggregateFunction(groupUniqArrayArray, Array(UInt64))) ENGINE = AggregatingMergeTree ORDER BY id",
                insert.replace("SIZE", "97"),
                insert.replace("SIZE", "197"));
        backUp();
        run(
                "ALTER TABLE $db.t DELETE WHERE id = 1",
                "OPTIMIZE TABLE $db.t FINAL",
                insert.replace("SIZE", "50").replace("GROUP BY 1", "GROUP BY 1 HAVING number % 3 = 0"));

        assertThat(compare()).isEqualTo("missing=1 same=2");
    }

    @Test
    void aSummingTableGetsBackWholeKeysOnly() {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt64) ENGINE = SummingMergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 2)",
                "INSERT INTO $db.t VALUES (1, 10)");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1", "INSERT INTO $db.t VALUES (2, 5)");

        assertThat(rows("repair", "--changed").exits(3).err()).contains("merges the rows of each key");
        rows("repair").exits(0);

        assertThat(value("SELECT arraySort(groupArray((id, n))) FROM $db.t FINAL"))
                .isEqualTo("[(1,11),(2,7)]");
    }

    @ParameterizedTest
    @CsvSource({"SummingMergeTree", "CollapsingMergeTree(n)"})
    void aKeyThatWasCancelledDoesNotComeBackWithADeletedOne(String engine) {
        run(
                "CREATE TABLE $db.t (id UInt8, n Int8) ENGINE = " + engine + " ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1), (3, 1)");
        backUp();
        run("INSERT INTO $db.t VALUES (1, -1)", "OPTIMIZE TABLE $db.t FINAL", "ALTER TABLE $db.t DELETE WHERE id = 2");

        assertThat(compare()).isEqualTo("ambiguous=2 same=1");
        assertThat(rows("repair").exits(3).err()).contains("lacks 2 keys", "cancelled", "--accept-loss");
        rows("repair", "--where", "id = 2", "--accept-loss").exits(0);

        assertThat(value(ROWS)).isEqualTo("[(2,1),(3,1)]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Float64                               | SummingMergeTree       | (2, 5), (4, 1)         | [(2,6),(4,1)]
            Int8                                  | CollapsingMergeTree(n) | (2, -1), (4, 1)        | [(4,1)]
            SimpleAggregateFunction(sum, UInt64)  | AggregatingMergeTree   | (2, 5), (4, 1)         | [(2,6),(4,1)]
            """)
    void undoTakesOutWhatWasPutBackAndKeepsNewerInserts(String type, String engine, String newer, String expected) {
        repairAndInsert(type, engine, newer);

        connected("undo", "--yes").exits(0);

        assertThat(value(ROWS)).isEqualTo(expected);
        assertThat(value("SELECT count() FROM $db.t WHERE id = 3")).isEqualTo("0");
    }

    @Test
    void undoRefusesOnceARowThatWasPutBackHasBeenMergedWithANewerOne() {
        repairAndInsert("Int64", "SummingMergeTree", "(1, 5)");

        assertThat(connected("undo", "--yes").exits(3).err()).contains("cannot be undone exactly", "1 row that");

        assertThat(value(ROWS)).isEqualTo("[(1,6),(2,1),(3,1)]");
    }

    /** The empty part that a move leaves may be merged with the new one, whose name then covers the old blocks. */
    @Test
    void keysThatWereMovedAwayAreNotTakenForCancelled() {
        run(
                "CREATE TABLE $db.t (id UInt8, n Int64) ENGINE = SummingMergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1)");
        backUp();
        run(
                "CREATE TABLE $db.other AS $db.t",
                "ALTER TABLE $db.t MOVE PARTITION tuple() TO TABLE $db.other",
                "INSERT INTO $db.t VALUES (3, 1)",
                "OPTIMIZE TABLE $db.t FINAL");

        assertThat(compare()).isEqualTo("ambiguous=2 added=1");
    }

    @Test
    void undoAsksWhereAnAggregateCanHideANewerInsert() {
        repairAndInsert("SimpleAggregateFunction(max, UInt8)", "AggregatingMergeTree", "(1, 0)");

        assertThat(connected("undo", "--yes").exits(3).err()).contains("Steward cannot see it", "--force");
    }

    @ParameterizedTest
    @CsvSource({"SummingMergeTree", "MergeTree"})
    void anUndoThatFailsAfterCompletingTheRepairIsRepeated(String engine) throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt64) ENGINE = " + engine + " ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1)");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1");
        boolean plain = engine.equals("MergeTree");
        if (plain) {
            run("ALTER TABLE $db.t UPDATE n = 6 WHERE 1");
        }
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite("TO TABLE `" + database + "`.`t`", "TO TABLE nowhere");
            through(proxy.settings(), argumentsOf("repair", plain ? "--changed" : "--where=1"))
                    .exits(1);
        }
        run(plain ? "INSERT INTO $db.t VALUES (4, 1)" : "INSERT INTO $db.t VALUES (2, 5), (4, 1)");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite("ATTACH PARTITION ID", "ATTACH NOTHING");
            through(proxy.settings(), "undo", "--yes").exits(1);
        }

        connected("undo", "--yes").exits(0);

        assertThat(value(plain ? ROWS.replace(" FINAL", "") : ROWS)).isEqualTo("[(2,6),(4,1)]");
    }

    /** The repair puts back the keys 1 and 3. */
    private void repairAndInsert(String type, String engine, String newer) {
        run(
                "CREATE TABLE $db.t (id UInt8, n " + type + ") ENGINE = " + engine + " ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (2, 1), (3, 1)");
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id != 2");
        rows("repair").exits(0);
        assertThat(value(ROWS)).isEqualTo("[(1,1),(2,1),(3,1)]");
        run("INSERT INTO $db.t VALUES " + newer, "OPTIMIZE TABLE $db.t FINAL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SETTINGS index_granularity = 8192                                | ALTER TABLE $db.t MODIFY TTL day + INTERVAL 1 DAY WHERE gone = 1
            SETTINGS allow_experimental_replacing_merge_with_cleanup = 1     | OPTIMIZE TABLE $db.t FINAL CLEANUP
            SETTINGS index_granularity = 8192                                | ALTER TABLE $db.t DELETE WHERE gone = 1
            """)
    void aRowWhoseTombstoneWasPurgedDoesNotComeBack(String clause, String purge) {
        run(
                "CREATE TABLE $db.t (id UInt8, version UInt8, gone UInt8, day Date DEFAULT '2020-01-01') ENGINE = ReplacingMergeTree(version, gone) ORDER BY id "
                        + clause,
                "INSERT INTO $db.t (id, version, gone) SELECT number, 1, 0 FROM numbers(10)");
        backUp();
        run("INSERT INTO $db.t (id, version, gone) VALUES (1, 2, 1)", "OPTIMIZE TABLE $db.t FINAL", purge);

        assertThat(compare()).isEqualTo("ambiguous=1 same=9");
        rows("repair").exits(3);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("9");

        run("ALTER TABLE $db.t DELETE WHERE id = 2");
        assertThat(rows("repair").exits(3).err()).contains("tombstone");
        rows("repair", "--where", "id = 2", "--accept-loss").exits(0);
        assertThat(value("SELECT sum(id) FROM $db.t")).isEqualTo("44");
    }
}
