package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.repair.DeletedRows;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndeleteTest extends RepairCase {
    private static final String UNMERGED = " SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1";
    private static final String IDS = "SELECT arraySort(groupArray(id)) FROM $db.t";

    @Test
    void maskedRowsComeBackOnceWithoutABackup() {
        run(ORDERS + UNMERGED, FILL);
        String whole = digest("$db.t");
        run("DELETE FROM $db.t WHERE id % 100 = 0");

        connected("rows", "undelete", table, "--where", "id < 1000", "--yes").exits(0);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("2980");
        connected("rows", "undelete", table, "--yes").exits(0);
        assertThat(connected("rows", "undelete", table, "--yes").exits(0).out()).contains("No deleted row");
        assertThat(digest("$db.t")).isEqualTo(whole);

        run("DELETE FROM $db.t WHERE id = 100");
        assertThat(connected("rows", "undelete", table, "--yes").exits(3).err()).contains("under the mask twice");
    }

    @Test
    void aServerThatCannotLookUnderTheMaskIsNotSaidToHaveNoDeletedRows() throws IOException {
        run(ORDERS + UNMERGED, FILL, "DELETE FROM $db.t WHERE id = 1");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite("FROM system.settings", "FROM system.settings WHERE name != 'apply_deleted_mask'");

            assertThat(through(proxy.settings(), "rows", "undelete", table, "--yes")
                            .exits(3)
                            .err())
                    .contains("lacks the setting apply_deleted_mask");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"--accept-loss | [1,1,2,3,4]", "--key=id | [1,2,3,4]"})
    void theUserSaysWhetherAnEqualRowIsTheDeletedOne(String choice, String expected) {
        deleteWhereTheKeyIsNotUnique();
        run("INSERT INTO $db.t VALUES (0, 1)");

        assertThat(undelete().exits(3).err())
                .contains("1 deleted row", "may be back already", "--key", "--accept-loss");
        undelete(choice).exits(0);
        assertThat(value(IDS)).isEqualTo(expected);

        assertThat(undelete(choice).exits(0).out()).contains("No deleted row");
        assertThat(value(IDS)).isEqualTo(expected);
    }

    /** The visible rows alone would make the key look unique. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (0, 1), (0, 2) | (1, 3)         | id = 1 | (2, 4)
            (0, 2)         | (0, 1), (1, 3) | id = 1 | (2, 4)
            (0, 1), (0, 2) | (1, 3)         | id < 3 | (0, 4)
            """)
    void rowsComeBackWhereTheDeleteHasLeftOneRowOfEachKey(String first, String second, String deleted, String later) {
        createWithLooseKey();
        run(
                "INSERT INTO $db.t VALUES " + first,
                "INSERT INTO $db.t VALUES " + second,
                "DELETE FROM $db.t WHERE " + deleted,
                "INSERT INTO $db.t VALUES " + later);

        undelete().exits(0);

        assertThat(undelete().exits(0).out()).contains("No deleted row");
        assertThat(value(IDS)).isEqualTo("[1,2,3,4]");
    }

    @Test
    void aKeyThatWasInsertedAgainAfterTheDeleteStaysAsItIs() {
        createWithLooseKey();
        run(
                "INSERT INTO $db.t VALUES (0, 1), (1, 2)",
                "DELETE FROM $db.t WHERE id = 1",
                "INSERT INTO $db.t VALUES (0, 3)");

        assertThat(undelete().exits(0).out())
                .contains("1 row will stay deleted", "key (customer)")
                .doesNotContain("No deleted row");
        assertThat(value(IDS)).isEqualTo("[2,3]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"--accept-loss | [1,2,3]", "--key=id | [1,2,3]", "--key=customer | [2,3]"})
    void theUserDecidesWhereAKeyMayHaveBeenInsertedBeforeTheDelete(String choice, String expected) {
        createWithLooseKey();
        run(
                "INSERT INTO $db.t VALUES (0, 1), (1, 2)",
                "INSERT INTO $db.t VALUES (0, 3)",
                "DELETE FROM $db.t WHERE id = 1");

        assertThat(undelete().exits(3).err()).contains("1 deleted row", "other rows with their keys");
        undelete(choice).exits(0);

        assertThat(value(IDS)).isEqualTo(expected);
    }

    @Test
    void aRepairNamesTheDeletedRowsThatAreNewerThanItsBackup() {
        deleteWhereTheKeyIsNotUnique();
        assertThat(rows("repair", "--dry-run").exits(0).out())
                .contains("2 rows will be put back")
                .doesNotContain("undelete");
        run("INSERT INTO $db.t VALUES (1, 5), (2, 6)", "DELETE FROM $db.t WHERE id = 5");

        assertThat(rows("repair", "--dry-run").exits(0).out()).contains("at least 1 deleted row", "undelete them");
    }

    @Test
    void rowsThatAreBackAreNotOfferedAgain() {
        deleteWhereTheKeyIsNotUnique();
        assertThat(notBack()).contains(2L);

        undelete("--where=id = 1").exits(0);
        assertThat(notBack()).contains(1L);

        rows("repair").exits(0);
        assertThat(notBack()).contains(0L);
        assertThat(undelete().exits(0).out()).contains("No deleted row");
        assertThat(value(IDS)).isEqualTo("[1,2,3,4]");
    }

    @Test
    void aKeyIsBackOnceItsNewestVersionIs() {
        run(
                "CREATE TABLE $db.t (id UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id" + UNMERGED,
                "INSERT INTO $db.t VALUES (1, 1), (2, 1), (3, 1)",
                "INSERT INTO $db.t VALUES (1, 2), (2, 2), (3, 2)",
                "DELETE FROM $db.t WHERE id = 1 OR (id = 2 AND v = 2)");
        assertThat(notBack()).contains(2L);

        undelete().exits(0);

        assertThat(notBack()).contains(0L);
    }

    private void createWithLooseKey() {
        run("CREATE TABLE $db.t (customer UInt8, id UInt8) ENGINE = MergeTree ORDER BY customer" + UNMERGED);
    }

    private void deleteWhereTheKeyIsNotUnique() {
        createWithLooseKey();
        run("INSERT INTO $db.t VALUES (0, 1), (0, 2), (0, 3), (0, 4)");
        backUp();
        run("DELETE FROM $db.t WHERE id < 3");
    }

    private Result undelete(String... options) {
        return connected(Stream.concat(Stream.of("rows", "undelete", table, "--yes"), Stream.of(options))
                .toArray(String[]::new));
    }

    private Optional<Long> notBack() {
        return DeletedRows.notBackIn(new TableName(database, "t"), embedded.session());
    }

    @ParameterizedTest
    @CsvSource({
        "MergeTree, --key=id, 2",
        "MergeTree, --where=1, 2",
        "MergeTree, --where=1, 1",
        "SummingMergeTree(n), --where=1, 2"
    })
    void rowsThatWereDeletedAndLoadedAgainDoNotComeBackTwice(String engine, String option, int reloaded) {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt8) ENGINE = " + engine
                        + " ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0",
                "INSERT INTO $db.t VALUES (1, 1), (8, 1)",
                "DELETE FROM $db.t WHERE id = 1",
                "INSERT INTO $db.t VALUES (1, " + reloaded + "), (9, 1)",
                "DELETE FROM $db.t WHERE id = 1");

        assertThat(connected("rows", "undelete", table, option, "--yes")
                        .exits(3)
                        .err())
                .contains("loaded again");

        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("2");
    }

    @Test
    void oneLoadOfAKeyThatRepeatsIsTakenByACondition() {
        run(
                "CREATE TABLE $db.t (day UInt8, load UInt8, n UInt8) ENGINE = MergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0",
                "INSERT INTO $db.t VALUES (1, 1, 1), (1, 1, 2), (8, 0, 0)",
                "DELETE FROM $db.t WHERE day = 1",
                "INSERT INTO $db.t VALUES (1, 2, 3), (1, 2, 4), (9, 0, 0)",
                "DELETE FROM $db.t WHERE day = 1");

        assertThat(connected("rows", "undelete", table, "--yes").exits(3).err()).contains("loaded again");
        connected("rows", "undelete", table, "--where", "load = 2", "--yes").exits(0);

        assertThat(value("SELECT sum(n) FROM $db.t")).isEqualTo("7");
    }

    @ParameterizedTest
    @CsvSource({"--key=id, 0", "--where=1, 3"})
    void theOtherLoadDoesNotFollowOneThatIsBack(String option, int exitCode) {
        loadAndDeleteTwice(2);
        connected("rows", "undelete", table, "--where", "n = 2", "--yes").exits(0);

        connected("rows", "undelete", table, option, "--yes").exits(exitCode);

        assertThat(value("SELECT groupArray(n) FROM $db.t WHERE id = 1")).isEqualTo("[2]");
    }

    @Test
    void equalLoadsComeBackOnceByAKeyAndAgainAfterAnotherDelete() {
        loadAndDeleteTwice(1);
        assertThat(connected("rows", "undelete", table, "--where", "_part != ''", "--yes")
                        .exits(2)
                        .err())
                .contains("stored columns");

        for (int round = 0; round < 2; round++) {
            connected("rows", "undelete", table, "--key", "id", "--yes").exits(0);
            connected("rows", "undelete", table, "--key", "id", "--yes").exits(0);
            assertThat(value("SELECT groupArray(n) FROM $db.t WHERE id = 1")).isEqualTo("[1]");
            run("DELETE FROM $db.t WHERE id = 1");
        }
    }

    private void loadAndDeleteTwice(int reloaded) {
        run(
                "CREATE TABLE $db.t (id UInt8, n UInt8) ENGINE = MergeTree ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0",
                "INSERT INTO $db.t VALUES (1, 1), (8, 1)",
                "DELETE FROM $db.t WHERE id = 1",
                "INSERT INTO $db.t VALUES (1, " + reloaded + "), (9, 1)",
                "DELETE FROM $db.t WHERE id = 1");
    }
}
