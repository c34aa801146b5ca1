package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Parallel;
import dev.steward.journal.Plan;
import dev.steward.sql.Quote;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each acknowledged insert is in the live table afterwards, once, and its view has seen it once. */
class ReplaceUnderWritersTest extends WriterCase {
    private static final String PLAIN = "MergeTree PARTITION BY n % 3 ORDER BY n";
    private static final Action[] KEEPING = {REPLACE, Action.SCHEMA_ONLY, Action.KEEP_ROWS};

    @Test
    void thePlanCountsTheRowsThatLeaveAndLaterOnesStayThroughAMerge() {
        backUpTable(PLAIN);
        run("INSERT INTO $db.t SELECT 1000 + number FROM numbers(20)");
        List<Long> older = numbers(ROWS);
        Plan plan = restoring("t", REPLACE);
        proxy.before("FORMAT Native", () -> run("OPTIMIZE TABLE $db.t FINAL"));

        List<Long> written = applyWhileWriting(plan, n -> n % 4);

        assertThat(plan.changes().get(0).diff().get()).contains("620 live rows → 600 rows");
        assertThat(notesOf(plan)).contains("620 live rows", "newer than the backup");
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));
        assertThat(numbers(SEEN)).isEqualTo(together(older.subList(600, 620), written));
        assertAtRest();

        List<Long> later = applyWhileWriting(undo(server, false), n -> n % 4);

        assertThat(numbers(ROWS)).isEqualTo(together(older, together(written, later)));
        assertAtRest();
        apply(asidePlans().purge(aside()), server);
        assertThat(aside()).isEmpty();
    }

    @Test
    void keptRowsAndEqualLaterOnesAreEachThereOnce() {
        backUpTable(PLAIN);
        run("ALTER TABLE $db.t ADD COLUMN more UInt32 DEFAULT rand()");
        proxy.before("INSERT INTO `_steward`.`_aside", () -> run("OPTIMIZE TABLE $db.t FINAL"));

        List<Long> written = applyWhileWriting(restoring("t", KEEPING), n -> 7);

        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));
        assertThat(numbers(SEEN)).isEqualTo(written);
        assertAtRest();
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, "SummingMergeTree ORDER BY n"})
    void anInsertThatBeganBeforeTheRestoreEndsUpInTheLiveTable(String engine) {
        backUpTable(engine);
        run("ALTER TABLE $db.t ADD COLUMN more UInt8 DEFAULT 1");
        CompletableFuture<Void> insert = slowInsert();

        apply(restoring("t", KEEPING), server);
        insert.join();
        apply(asidePlans().purge(aside()), server);

        List<Long> slow = LongStream.range(5000, 5020).boxed().toList();
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, slow));
        assertThat(numbers(SEEN)).isEqualTo(slow);
    }

    @Test
    void aSummingTableCountsEachLaterRowOnceAndMergesAgainAfterwards() {
        run(
                "CREATE TABLE $db.t (n UInt64, hits UInt64 DEFAULT 1) ENGINE = SummingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 10)");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 500)");

        List<Long> written = applyWhileWriting(restoring("t", REPLACE), n -> 1);

        run("OPTIMIZE TABLE $db.t FINAL");
        assertThat(value("SELECT hits FROM $db.t")).isEqualTo("(" + (10 + written.size()) + ")");
        assertAtRest();
    }

    @Test
    void whereAMergeHasMixedOldRowsWithNewOnesTheUserDecides() {
        run(
                "CREATE TABLE $db.t (n UInt64, hits UInt64) ENGINE = SummingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 10)");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 500)");
        proxy.before(
                "FORMAT Native",
                () -> run(
                        "INSERT INTO $db.t VALUES (1, 1)", "SYSTEM START MERGES $db.t", "OPTIMIZE TABLE $db.t FINAL"));

        assertThatThrownBy(() -> apply(restoring("t", REPLACE), watched))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("A merge has mixed")
                .is(offering(Action.ACCEPT_LOSS));
        assertThat(value("SELECT sum(hits) FROM $db.t")).isEqualTo("(511)");
        assertAtRest();

        assertThat(apply(restoring("t", REPLACE, ACCEPT_LOSS), watched).message())
                .contains("are set aside with them");
        assertThat(value("SELECT sum(hits) FROM $db.t")).isEqualTo("(10)");
    }

    @Test
    void aMergeOfOldRowsAloneStopsNothing() {
        run(
                "CREATE TABLE $db.t (n UInt64, hits UInt64) ENGINE = SummingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 10)");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 500)");
        proxy.before("FORMAT Native", () -> run("SYSTEM START MERGES $db.t", "OPTIMIZE TABLE $db.t FINAL"));
        proxy.before("EXCHANGE TABLES", () -> run("INSERT INTO $db.t VALUES (1, 1)"));

        apply(restoring("t", REPLACE), watched);

        assertThat(value("SELECT sum(hits) FROM $db.t")).isEqualTo("(11)");
    }

    @Test
    void aCarriedRowDoesNotOverrideOneThatWasWrittenAfterTheSwap() {
        run(
                "CREATE TABLE $db.t (n UInt64, v String) ENGINE = ReplacingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 'saved'), (2, 'saved')");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 'bad'), (2, 'bad')");
        proxy.before(
                "EXCHANGE TABLES",
                () -> run(
                        "INSERT INTO $db.t VALUES (1, 'early'), (2, 'early')", "INSERT INTO $db.t VALUES (2, 'bad')"));
        proxy.after("EXCHANGE TABLES", () -> run("INSERT INTO $db.t VALUES (1, 'latest')"));

        apply(restoring("t", REPLACE), watched);

        assertThat(value("SELECT v FROM $db.t FINAL ORDER BY n")).isEqualTo("('latest') ('bad')");
    }

    @Test
    void mergesStartAgainByThemselvesWhenStewardDies() throws IOException {
        run(
                "CREATE TABLE $db.t (n UInt64, hits UInt64) ENGINE = SummingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 10)");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 500)");
        proxy.before("FORMAT Native", proxy::block);

        kill(
                proxy,
                () -> proxy.count("FORMAT Native") > 0,
                "restore",
                folder.resolve("backups").toString(),
                "b",
                "--replace");

        assertThat(proxy.count("SYSTEM STOP MERGES")).isOne();
        eventually().ignoreExceptions().untilAsserted(() -> run("OPTIMIZE TABLE $db.t FINAL"));
    }

    @Test
    void aLightweightUpdateIsTakenBackToo() {
        run(
                "CREATE TABLE $db.t (n UInt64, v UInt8) ENGINE = MergeTree ORDER BY n SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
                "INSERT INTO $db.t SELECT number, 0 FROM numbers(600)");
        backUpRows();
        run("UPDATE $db.t SET v = 9 WHERE n < 100");

        List<Long> written = applyWhileWriting(restoring("t", REPLACE), n -> 3);

        assertThat(numbers(ROWS + " WHERE v = 0")).isEqualTo(together(SAVED, written));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Log", "Memory"})
    void anotherEngineKeepsLaterRowsUnlessAViewWouldSeeThemTwice(String engine) {
        backUpTable(engine);
        run("INSERT INTO $db.t VALUES (1000)");

        assertThatThrownBy(() -> applyWhileWriting(restoring("t", REPLACE), n -> 3))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("would process them twice");

        run("DROP VIEW $db.mv");
        List<Long> written = applyWhileWriting(restoring("t", REPLACE), n -> 3);
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "values", "order items", "it`s"})
    void anInsertThatTheViewsHaveMissedIsNoSuccess(String name) {
        String table = "$db." + Quote.name(name);
        run(
                "CREATE TABLE " + table + " ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(600)",
                "CREATE MATERIALIZED VIEW $db.mv ENGINE = MergeTree ORDER BY n AS SELECT n FROM " + table);
        backUpRows();
        run("INSERT INTO " + table + " VALUES (1000)");
        proxy.before(
                "EXCHANGE TABLES",
                () -> run("DETACH VIEW $db.mv SYNC", "INSERT INTO " + table + " VALUES (2000)", "ATTACH TABLE $db.mv"));

        assertThatThrownBy(() -> apply(restoring(name, REPLACE), watched))
                .hasMessageContaining("views missed 1 insert");

        assertThat(numbers("SELECT n FROM " + table)).isEqualTo(together(SAVED, List.of(2000L)));
    }

    @Test
    void aViewGetsItsQueryBackWithoutMissingAnInsert() {
        backUpTable(PLAIN);
        run(
                "CREATE TABLE $db.other (n UInt64) ENGINE = Null",
                "ALTER TABLE $db.mv MODIFY QUERY SELECT n + 0 AS n FROM $db.t");
        try (Writer writer = writing(n -> n)) {
            writer.await(3);
            apply(restoring("mv", REPLACE), server);
            writer.await(3);
            assertThat(restoring("mv", REPLACE).isEmpty()).isTrue();
            apply(undo(server, false), server);
            writer.await(3);
            writer.close();

            assertThat(writer.failures()).isEmpty();
            assertThat(numbers(SEEN)).isEqualTo(writer.acknowledged());
        }
        assertThat(value("SELECT as_select FROM system.tables WHERE database = '$db' AND name = 'mv'"))
                .contains("n + 0");

        run(
                "DROP VIEW $db.mv",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.seen AS SELECT n FROM $db.other",
                "TRUNCATE TABLE $db.seen");
        apply(restoring("mv", REPLACE), server);
        run("INSERT INTO $db.t VALUES (1)", "INSERT INTO $db.other VALUES (2)");
        assertThat(numbers(SEEN)).containsExactly(1L);
    }

    @Test
    void theInnerTableOfAViewGetsItsRowsBackInPlace() {
        run(
                "CREATE TABLE $db.t (n UInt64) ENGINE = Null",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = " + PLAIN + " AS SELECT n FROM $db.t",
                "INSERT INTO $db.t SELECT number FROM numbers(600)");
        backUpRows();
        run("INSERT INTO $db.t VALUES (1000)", "ALTER TABLE $db.own MODIFY QUERY SELECT n + 0 AS n FROM $db.t");

        List<Long> written = applyWhileWriting(restoring("own", REPLACE), n -> n % 4);

        assertThat(numbers("SELECT n FROM $db.own")).isEqualTo(together(SAVED, written));
        apply(undo(server, false), server);
        assertThat(numbers("SELECT n FROM $db.own")).isEqualTo(together(together(SAVED, List.of(1000L)), written));
    }

    @Test
    void aViewThatCannotBeAlteredIsReplacedOnlyOnceThatIsAcceptedAndIsPurgedInSilence() {
        backUpTable(PLAIN);
        run(
                "DROP VIEW $db.mv",
                "CREATE TABLE $db.wrong AS $db.seen",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.wrong AS SELECT n FROM $db.t");
        List<String> before = statements(server, database);

        assertThatThrownBy(() -> restoring("mv", REPLACE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("would miss the inserts");
        apply(restoring("mv", REPLACE, ACCEPT_LOSS), server);
        apply(undo(server, true), server);
        assertThat(statements(server, database)).isEqualTo(before);

        proxy.before("DROP TABLE", () -> run("INSERT INTO $db.t VALUES (1)"));
        apply(asidePlans().purge(aside()), watched);
        assertThat(numbers(SEEN)).isEmpty();
        assertThat(numbers("SELECT n FROM $db.wrong")).containsExactly(1L);
    }

    @Test
    void aRowThatIsMergedInWhileLightweightUpdatesAreAppliedStays() {
        run(
                "CREATE TABLE $db.t (n UInt64, v UInt8) ENGINE = MergeTree ORDER BY n SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
                "INSERT INTO $db.t SELECT number, 0 FROM numbers(600)");
        backUpRows();
        run("UPDATE $db.t SET v = 9 WHERE n < 100");
        proxy.after("APPLY PATCHES", () -> {
            eventually()
                    .until(() -> value("SELECT count() FROM system.mutations WHERE database = '$db' AND NOT is_done")
                            .equals("(0)"));
            run("INSERT INTO $db.t VALUES (300, 0)", "OPTIMIZE TABLE $db.t FINAL");
        });

        apply(restoring("t", REPLACE), watched);

        assertThat(numbers(ROWS + " WHERE v = 0")).isEqualTo(together(SAVED, List.of(300L)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "seen"})
    void anInsertThatHasStoredPartOfItsRowsIsNotTornApart(String table) {
        backUpTable(PLAIN);
        CompletableFuture<Void> insert = Parallel.inBackground(
                () -> run(
                        "INSERT INTO $db.t SELECT 5000 + number + sleepEachRow(0.2) FROM numbers(25) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1"));
        eventually().until(() -> !numbers(SEEN).isEmpty());

        assertThatThrownBy(() -> apply(restoring(table, REPLACE, Action.EMPTY), server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has stored part of its rows");

        insert.join();
        assertThat(numbers(ROWS)).hasSize(625);
        assertThat(numbers(SEEN)).hasSize(25);
    }

    @ParameterizedTest
    @CsvSource({"max_memory_usage=1&max_untracked_memory=0, 1", "no_such_setting=1, 0"})
    void aFailureJustBeforeTheSwapLeavesTheWorkOpenOnlyIfItCanGoOn(String setting, int open) {
        backUpTable(PLAIN);
        run("INSERT INTO $db.t VALUES (1000)");
        proxy.after("TO `_steward`.`_restored_", () -> proxy.addTo("SELECT comment FROM", setting));

        assertThatThrownBy(() -> apply(restoring("t", REPLACE), watched)).isNotInstanceOf(Refusal.class);

        assertThat(unfinished()).hasSize(open);
        run("INSERT INTO $db.t VALUES (2000)");
        apply(restoring("t", REPLACE), server);
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, open == 1 ? List.of(2000L) : List.of()));
    }

    @Test
    void repeatingARestoreThatFailedAtItsVeryEndKeepsTheLaterRows() {
        backUpTable(PLAIN);
        run("INSERT INTO $db.t VALUES (1000)");
        proxy.addTo("SYSTEM FLUSH LOGS", "no_such_setting=1");
        assertThatThrownBy(() -> apply(restoring("t", REPLACE), watched))
                .hasMessageContaining("Not done: Check that the views");
        run("INSERT INTO $db.t VALUES (2000)");

        apply(restoring("t", REPLACE), server);

        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, List.of(2000L)));
        assertAtRest();
    }
}
