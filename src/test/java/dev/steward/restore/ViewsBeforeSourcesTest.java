package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.Undo;
import dev.steward.restore.recovery.RestoreUndo;
import dev.steward.restore.recovery.UnfinishedWork;
import dev.steward.restore.request.RestoreRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dropped database comes back while clients already insert. No materialized view may miss an insert. */
class ViewsBeforeSourcesTest extends WriterCase {
    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree ORDER BY n", "Log", "Null"})
    void everyViewSeesEachInsertOnce(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt64) ENGINE = " + engine,
                "CREATE TABLE $db.seen (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.seen_again (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.seen AS SELECT n FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.second TO $db.seen_again AS SELECT n FROM $db.seen",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.t",
                "CREATE VIEW $db.report AS SELECT n FROM $db.own",
                "INSERT INTO $db.t VALUES (0)");
        backUpAndDrop();

        Plan plan = restoringAll();
        applyWithAnInsertAfterEachStatement(plan);

        assertThat(notesOf(plan)).doesNotContain("while it was missing");
        assertSeenBy("seen", "seen_again", "report");
        assertAtRest();
    }

    @Test
    void aBufferTakesNoInsertBeforeItsDestinationIsThere() {
        run(
                "CREATE TABLE $db.stored (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.t AS $db.stored ENGINE = Buffer($db, stored, 1, 0, 0, 0, 0, 0, 0)",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.stored",
                "INSERT INTO $db.stored VALUES (0)");
        backUpAndDrop();

        applyWithAnInsertAfterEachStatement(restoringAll());

        assertSeenBy("stored", "own");
    }

    @Test
    void aServerThatCreatesNoViewWithoutItsSourceAttachesIt() {
        createTableWithView("MergeTree ORDER BY n");
        backUpAndDrop();
        proxy.rewrite("version() AS version", "'24.8.4.1' AS version");
        watched = scratch.connect(proxy.settings());

        applyWithAnInsertAfterEachStatement(
                plan(watched, new RestoreRequest(backup, ids(database, "t", "seen", "mv"))));

        assertThat(proxy.count("ATTACH MATERIALIZED VIEW")).isOne();
        assertSeenBy("seen");
    }

    @Test
    void aViewThatAlsoReadsItsSourceThroughAnotherViewIsNoCycle() {
        createTableWithView("MergeTree ORDER BY n");
        run(
                "CREATE VIEW $db.known AS SELECT n + 1000000 AS n FROM $db.t",
                "ALTER TABLE $db.mv MODIFY QUERY SELECT n FROM $db.t WHERE n NOT IN (SELECT n FROM $db.known)");
        backUpAndDrop();

        apply(restoringAll(), server);
        insert();

        assertSeenBy("seen");
    }

    @Test
    void aViewThatTheServerRejectsIsDroppedAgainAndInsertsWork() {
        createTableWithView("MergeTree ORDER BY n");
        run("CREATE MATERIALIZED VIEW $db.other TO $db.seen AS SELECT bitNot(n) AS n FROM $db.t");
        backUpAndDrop();
        proxy.rewrite("bitNot(", "noSuchFunction(");

        assertThatThrownBy(() -> apply(restoringAll(), watched)).hasMessageContaining("other failed");
        insert();

        assertThat(scratch.tablesIn(database)).containsExactlyInAnyOrder("t", "seen", "mv");
        assertSeenBy("seen");
    }

    @Test
    void aViewDoesNotStayWithoutTheSourceThatTheServerRejects() {
        createTableWithView("Null");
        backUpAndDrop();
        proxy.rewrite("`Null`", "NoSuchEngine");

        assertThatThrownBy(() -> apply(restoringAll(), watched)).hasMessageContainingAll("t failed", "dropped again");

        assertThat(scratch.tablesIn(database)).containsExactly("seen");
    }

    @Test
    void recoverPublishesNoTableWhoseViewIsMissing() throws IOException {
        createTableWithView("MergeTree ORDER BY n");
        backUpAndDrop();
        proxy.before("CREATE MATERIALIZED VIEW", proxy::block);
        kill(
                proxy,
                () -> proxy.count("CREATE MATERIALIZED VIEW") > 0,
                "restore",
                folder.resolve("backups").toString(),
                "b",
                "--database",
                database);

        assertThatThrownBy(() -> UnfinishedWork.finish(unfinished().get(0), journal(), server, Job.unwatched()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(database + ".mv");
        assertThat(scratch.tablesIn(database)).containsExactly("seen");

        apply(restoringAll(), server);
        insert();
        assertSeenBy("seen");
        assertAtRest();
    }

    @Test
    void anUndoNeedsNoForceAndLeavesNoViewThatAPurgeWouldWake() {
        createTableWithView("MergeTree ORDER BY n");
        run("CREATE VIEW $db.report AS SELECT n FROM $db.mv");
        backUpAndDrop();
        apply(restoringAll(), server);

        apply(undo(server, false), server);
        assertThat(scratch.tablesIn(database)).isEmpty();
        apply(restoringAll(), server);
        apply(asidePlans().purge(aside()), server);

        assertThat(aside()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRedoFailsOnlyIfItsViewMayHaveMissedAnInsert(boolean written) {
        createTableWithView("MergeTree ORDER BY n");
        backUpAndDrop();
        apply(restoringAll(), server);
        JournalEntry undone = apply(undo(server, false), server);
        Plan redo = new Undo(journal(), List.of(RestoreUndo.reversal(journal())), session -> {})
                .plan(undone.id(), false, server, Job.unwatched());

        if (written) {
            proxy.before("MODIFY QUERY", this::insert);
            assertThatThrownBy(() -> apply(redo, watched)).hasMessageContaining("The view may have missed");
        } else {
            assertThat(apply(redo, watched).status()).isEqualTo(JournalEntry.Status.DONE);
        }
    }

    /** A Memory database can rename nothing, so the rows of a Log table are inserted under its live name. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aViewThatMustComeLastIsCheckedForMissedInserts(boolean written) {
        run("DROP DATABASE $db SYNC", "CREATE DATABASE $db ENGINE = Memory");
        createTableWithView("Log");
        backUpAndDrop();

        if (written) {
            proxy.before("CREATE MATERIALIZED VIEW", this::insert);
            assertThatThrownBy(() -> apply(restoringAll(), watched))
                    .hasMessageContainingAll("got 1 row while", "may have missed");
        } else {
            apply(restoringAll(), watched);
        }
        assertThat(numbers("SELECT n FROM $db.seen")).containsExactly(0L);
    }

    private void createTableWithView(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt64) ENGINE = " + engine,
                "CREATE TABLE $db.seen (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.seen AS SELECT n FROM $db.t",
                "INSERT INTO $db.t VALUES (0)");
    }

    private void backUpAndDrop() {
        backUpRows();
        run("DROP DATABASE $db SYNC");
    }

    private void applyWithAnInsertAfterEachStatement(Plan plan) {
        proxy.after("", () -> {
            try {
                insert();
            } catch (ServerFailure failure) {
                assertThat(failure.kind()).isIn(ServerFailure.Kind.UNKNOWN_DATABASE, ServerFailure.Kind.UNKNOWN_TABLE);
            }
        });
        apply(plan, watched);
    }

    private synchronized void insert() {
        long value = acknowledged.size() + 1L;
        run("INSERT INTO $db.t VALUES (" + value + ")");
        acknowledged.add(value);
    }

    private void assertSeenBy(String... tables) {
        assertThat(acknowledged).isNotEmpty();
        for (String table : tables) {
            assertThat(numbers("SELECT n FROM $db." + table)).as(table).isEqualTo(together(List.of(0L), acknowledged));
        }
    }
}
