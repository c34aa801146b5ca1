package dev.steward.restore;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.journal.Plan;
import dev.steward.restore.recovery.UnfinishedWork;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Held mutations, upserts, forwarded inserts and changed defaults cost a restore no row. */
class LiveTableHazardsTest extends WriterCase {
    private static final String PLAIN = "MergeTree PARTITION BY n % 3 ORDER BY n";
    private static final String WINNERS = "SELECT v FROM $db.t FINAL ORDER BY n";

    @Test
    void aMutationThatIsHeldBackIsNotSetOff() {
        backUpTable(PLAIN);
        run("INSERT INTO $db.t VALUES (1000)");
        Plan earlier = restoring("t", REPLACE);
        run("SYSTEM STOP MERGES $db.t", "ALTER TABLE $db.t DELETE WHERE 1 SETTINGS mutations_sync = 0");

        assertThatThrownBy(() -> apply(earlier, watched))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has not finished");
        assertThatThrownBy(() -> restoring("t", REPLACE)).hasMessageContaining("has not finished");
        assertThatThrownBy(() -> restoringPartitions(Set.of("1"), REPLACE)).hasMessageContaining("has not finished");
        assertThat(proxy.count("START MERGES")).isZero();
        assertThat(numbers(ROWS)).hasSize(601);

        run("KILL MUTATION WHERE database = '$db'");
        apply(restoring("t", REPLACE), server);
        assertThat(numbers(ROWS)).isEqualTo(SAVED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FORMAT Native", "MOVE PARTITION ID"})
    void anUpsertDuringAnAppendWinsAndOutlastsTheUndo(String moment) {
        backUpAndEmpty("ReplacingMergeTree");
        upsertBefore(moment);

        apply(restoring("t", APPEND), watched);

        assertThat(value(WINNERS)).isEqualTo("('new') ('saved')");
        assertAtRest();
        apply(undo(server, false), server);
        assertThat(value(WINNERS)).isEqualTo("('new')");
    }

    @Test
    void anUpsertAfterAnAppendWasKilledWinsToo() throws IOException {
        backUpAndEmpty("ReplacingMergeTree");
        proxy.before("MOVE PARTITION ID", proxy::block);
        kill(
                proxy,
                () -> proxy.count("MOVE PARTITION ID") > 0,
                "restore",
                folder.resolve("backups").toString(),
                "b",
                "--append");
        run("INSERT INTO $db.t VALUES (7, 'new')");

        apply(UnfinishedWork.finish(unfinished().get(0), journal(), server, Job.unwatched()), server);

        assertThat(value(WINNERS)).isEqualTo("('new') ('saved')");
    }

    @Test
    void anAppendToAnotherMergingEngineIsRefusedIfRowsArriveDuringTheLoad() {
        backUpAndEmpty("CoalescingMergeTree");
        upsertBefore("FORMAT Native");

        assertThatThrownBy(() -> apply(restoring("t", APPEND), watched))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("merges rows that have the same key");

        assertThat(value(WINNERS)).isEqualTo("('new')");
    }

    @Test
    void anInsertThroughABufferIsNotTornApart() {
        backUpTable(PLAIN);
        run("CREATE TABLE $db.front AS $db.t ENGINE = Buffer($db, t, 1, 0, 0, 0, 0, 0, 0)");
        CompletableFuture<Void> insert = Parallel.inBackground(
                () -> run(
                        "INSERT INTO $db.front SELECT 5000 + number + sleepEachRow(0.2) FROM numbers(25) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1"));
        eventually().until(() -> !numbers(SEEN).isEmpty());

        assertThatThrownBy(() -> apply(restoring("t", REPLACE), server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has stored part of its rows");

        insert.join();
        assertThat(numbers(ROWS)).hasSize(625);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangedDefaultIsNotTakenForTheSameRows(boolean whole) {
        run(
                "CREATE TABLE $db.t ENGINE = " + PLAIN + " AS SELECT 1 AS n",
                "ALTER TABLE $db.t ADD COLUMN cur String DEFAULT 'EUR'");
        backUpRows();
        run("ALTER TABLE $db.t MODIFY COLUMN cur DEFAULT 'USD'");

        apply(whole ? restoring("t", REPLACE) : restoringPartitions(Set.of("1"), REPLACE), server);

        assertThat(value("SELECT cur FROM $db.t")).isEqualTo("('EUR')");
    }

    @Test
    void aDefaultThatReadsAnotherTableIsNotTakenForTheSameRows() {
        run(
                "CREATE TABLE $db.rates (n UInt8, cur String) ENGINE = Join(ANY, LEFT, n)",
                "INSERT INTO $db.rates VALUES (1, 'EUR')",
                "CREATE TABLE $db.t ENGINE = " + PLAIN + " AS SELECT 1 AS n",
                "ALTER TABLE $db.t ADD COLUMN cur String DEFAULT joinGet('$db.rates', 'cur', n)");
        backUpRows();
        run("TRUNCATE TABLE $db.rates");

        apply(restoring("t", REPLACE), server);

        assertThat(value("SELECT cur FROM $db.t")).isEqualTo("('EUR')");
    }

    private void backUpAndEmpty(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt64, v String) ENGINE = " + engine + " ORDER BY n",
                "INSERT INTO $db.t VALUES (7, 'saved'), (8, 'saved')");
        backUpRows();
        run("TRUNCATE TABLE $db.t");
    }

    private void upsertBefore(String statement) {
        var done = new AtomicBoolean();
        proxy.before(statement, () -> {
            if (!done.getAndSet(true)) {
                run("INSERT INTO $db.t VALUES (7, 'new')");
            }
        });
    }
}
