package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.sql.TableName;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the wizard advises before a restore, and what its result advises afterwards. */
class RestoreAdviceWindowTest extends WindowCase {
    private static final String APPLIED = "read the result back";
    private static final String NEWER_ROW = "INSERT INTO $db.orders VALUES (5000, '2026-03-30')";
    private static final String PIPELINE = "prod:tap-postgres-to-target-clickhouse";

    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    private String database;
    private StateTables tables;

    @BeforeEach
    void backUpATableAndItsBookmark() {
        database = scratch.database();
        tables = scratch.meltano();
        run(
                "CREATE TABLE $db.orders ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id AS SELECT number AS id, toDate('2026-01-01') + number % 90 AS day FROM numbers(900)");
        scratch.state(tables, PIPELINE, bookmarks(899, 10, 20), null);
        picked = home.resolve("backups");
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        tables,
                        new BackupRequest(
                                Repository.inFolder(picked),
                                "nightly",
                                new Selection(List.of(database), List.of(), false),
                                Selection.EVERYTHING,
                                Set.of()),
                        Job.unwatched());
    }

    @Test
    void theResultOffersToRewindTheMatchingStreamAndOthers() throws Exception {
        scratch.state(tables, PIPELINE, bookmarks(1500, 11, 21), null);
        run("DROP TABLE $db.orders SYNC");
        openWizard();
        click("#review");
        click("#apply");
        see("bookmarks for public-orders have moved");
        screenshot("restore-result-rewind");

        click("Rewind to this backup's bookmark…");
        see("1 stream ticked");
        click("public-sales");
        see("2 streams ticked");
        screenshot("rewind-streams");
        click("#reviewRewind");
        see("Rewind 2 streams in " + PIPELINE + " to backup nightly");
        click("#apply");
        see(APPLIED);
        click("Close");
        see("None of those streams is named like a restored table");

        assertThat(scratch.states(tables)).containsExactly(new State(PIPELINE, bookmarks(899, 10, 21), null));
    }

    @Test
    void aRestoreOnTheServerOffersTheRewindToo() throws Exception {
        String place = "Disk('backups', '" + database + "/whole')";
        run("BACKUP TABLE $db.orders, TABLE " + tables.states() + " TO " + place, NEWER_ROW);
        scratch.state(tables, PIPELINE, bookmarks(5000, 10, 20), null);
        open(new Destination.Remote(TestServers.embedded(), tables));
        click("#navBackups");
        click("#serverSide");
        click("#startRestore");
        type("#what", database + ".orders");
        type("#place", place);
        click("#replace");
        click("#review");
        click("#apply");
        see("Started.");
        click("Close");
        click("Put in place…");
        click("#apply");

        see("bookmarks for public-orders have moved");
        click("Rewind to this backup's bookmark…");
        see("1 stream ticked");
    }

    @Test
    void aTableThatWasJustDroppedIsUndroppedWithItsNewerRows() throws Exception {
        run(NEWER_ROW, "DROP TABLE $db.orders SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        openWizard();
        see("an undrop brings back all its rows");
        click("#followSuggestion");
        applyAndExpect("901");
    }

    @Test
    void aDroppedPartitionIsRestoredAloneWhileAWriterInserts() throws Exception {
        run("ALTER TABLE $db.orders DROP PARTITION 202602", NEWER_ROW);
        openWizard();
        see("lacks the whole of partition 202602");
        screenshot("wizard-suggests-partition");
        click("Restore 1 partition…");
        usable("#apply");
        assertThat(copiedCommand()).contains("--partition 202602").doesNotContain("--allow-incomplete");
        usable("#apply");
        run(NEWER_ROW);
        applyAndExpect("902");
    }

    @Test
    void anEmptiedTableGetsItsRowsAppended() throws Exception {
        run("TRUNCATE TABLE $db.orders");
        openWizard();
        click("Append the rows…");
        applyAndExpect("900");
    }

    @Test
    void deletedRowsAreRepairedAndTheDefaultsLeadToNoRefusal() throws Exception {
        run("ALTER TABLE $db.orders DROP PARTITION 202602", "DELETE FROM $db.orders WHERE id = 1", NEWER_ROW);
        openWizard();
        click("#next");
        see("a repair puts back only what was lost");
        see("Choose another name, or what happens to the live objects.");
        assertThat(Fx.<Boolean>get(() -> stage.getScene().lookup("#review").isDisabled()))
                .isTrue();
        screenshot("wizard-suggests-repair");
        click("#replace");
        usable("#review");
        click("#replace");

        click("#followSuggestion");
        see("281 missing");
        click("#reviewRepair");
        applyAndExpect("901");
    }

    @Test
    void aTableThatCannotBeRepairedIsReplaced() throws Exception {
        run(
                "DROP TABLE $db.orders SYNC",
                "CREATE TABLE $db.orders (id UInt64, day Date) ENGINE = ReplacingMergeTree ORDER BY id");
        openWizard();
        see("rules out a repair");
        click("#followSuggestion");
        applyAndExpect("900");
    }

    @Test
    void withoutSavedRowsOnlyTheDefinitionIsReplaced() throws Exception {
        picked = home.resolve("definitions");
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        new BackupRequest(Repository.inFolder(picked), "b", List.of(database)),
                        Job.unwatched());
        run("ALTER TABLE $db.orders MODIFY COMMENT 'oops'", NEWER_ROW);
        openWizard();
        see("keep any live rows");
        click("#followSuggestion");
        applyAndExpect("901");
        assertThat(scratch.column("SELECT comment AS v FROM system.tables WHERE database = ?", database))
                .containsExactly("");
    }

    private void applyAndExpect(String rows) {
        click("#apply");
        see(APPLIED);
        assertThat(scratch.column("SELECT count() AS v FROM ?", new TableName(database, "orders")))
                .containsExactly(rows);
    }

    private void openWizard() throws TimeoutException {
        open(new Destination.Remote(TestServers.embedded(), tables));
        click("#navBackups");
        click("#repository");
        click("Open a folder…");
        usable("#restore");
        click("orders");
        click("#restore");
    }

    private void run(String... statements) {
        scratch.runIn(database, statements);
    }

    private static String bookmarks(int orders, int sales, int users) {
        return "{\"singer_state\": {\"bookmarks\": {\"public-orders\": {\"id\": " + orders
                + "}, \"public-sales\": {\"id\": " + sales + "}, \"public-users\": {\"id\": " + users + "}}}}";
    }
}
