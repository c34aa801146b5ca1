package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.job.Job;
import dev.steward.sql.TableName;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.controlsfx.control.CheckComboBox;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RowsWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    private final AtomicReference<Duration> skipped = new AtomicReference<>(Duration.ZERO);
    private String database;

    @BeforeEach
    void openOnATable() throws TimeoutException {
        database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.orders ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id TTL day + INTERVAL 90 YEAR AS SELECT number AS id, toDate('2026-01-01') + number % 90 AS day, toDecimal64(number / 7, 2) AS total, nullIf(['web', 'shop', ''][1 + number % 3], '') AS channel, number % 9 AS orders FROM numbers(9000)",
                "CREATE TABLE $db.audit ENGINE = Log AS SELECT 'created' AS event");
        InstantSource hurried = () -> Instant.now().plus(skipped.get());
        clock = hurried.withZone(ZoneOffset.UTC);
        open(new Destination.Remote(TestServers.embedded(), scratch.meltano()));
        click("#navBackups");
    }

    @Test
    void backsUpPreviewsRehearsesAndRestoresOnePartition() throws Exception {
        picked = home.resolve("backups");
        click("#newBackup");
        usable("#backUp");
        click("#chooseNone");
        type("#tickFilter", database);
        click("#tick-" + database);
        click("#rows-" + database + "-audit");
        see("1 table, 9,000 rows");
        click("#browse");
        screenshot("new-backup-rows");
        click("#backUp");
        see("2 objects from 1 database, 9,000 rows");
        click("audit");
        see("No rows. They were not chosen.");

        click("orders");
        click("#objectMenu");
        click("#preview");
        see("100 rows, read from the backup");
        screenshot("preview");
        click("Close");
        click("#backupMenu");
        click("#rehearse");
        see("came back, with 9,000 rows");
        screenshot("rehearsal");
        click("Close");

        scratch.runIn(
                database,
                "ALTER TABLE $db.orders DROP PARTITION 202602",
                "ALTER TABLE $db.orders DROP PARTITION 202603");
        click("#refresh");
        see("Rows differ");
        screenshot("backups-rows");
        click("#restore");
        click("#next");
        click("Append to the live table");
        var partitions = (CheckComboBox<?>) usable("#partitions");
        Fx.run(() -> partitions.getCheckModel().check(1));
        screenshot("wizard-one-partition");
        screenshot("wizard-rows");
        click("#review");
        see("Undo needs that copy.");
        screenshot("wizard-append");
        click("#apply");
        see("read the result back");

        assertThat(scratch.column("SELECT DISTINCT _partition_id AS v FROM ?", new TableName(database, "orders")))
                .containsExactlyInAnyOrder("202601", "202602");
    }

    @Test
    void hasTheServerBackUpAndReplaceATable() throws Exception {
        click("#serverSide");
        click("#startBackup");
        start(database);
        see("Done");
        scratch.runIn(database, "TRUNCATE TABLE $db.orders");

        click("#startRestore");
        click("#replace");
        start(database + ".orders");
        see("Not finished yet");
        screenshot("server-side");
        click("Put in place…");
        see("~ 0 live rows → 9,000 rows");
        click("#apply");
        see("read the result back");

        assertThat(scratch.column("SELECT count() AS v FROM ?", new TableName(database, "orders")))
                .containsExactly("9000");
    }

    private void start(String what) throws IOException {
        type("#what", what);
        type("#place", "Disk('backups', '" + database + "')");
        screenshot("server-side-start");
        click("#review");
        click("#apply");
        see("Started. The server continues");
        screenshot("server-side-started");
        click("Close");
    }

    @Test
    void asksWhatToDoWithAPendingMutation() throws Exception {
        scratch.runIn(
                database,
                "SYSTEM STOP MERGES $db.orders",
                "ALTER TABLE $db.orders DELETE WHERE id < 1000 SETTINGS mutations_sync = 0");
        backUp("nightly", new Selection(List.of(database), List.of(), false));
        scratch.runIn(database, "DROP TABLE $db.orders SYNC");
        openBackups();
        see("A mutation of " + database + ".orders had not finished");
        click("orders");
        click("#restore");
        click("#next");
        see("DELETE WHERE id < 1000 (up to 1,000 rows at the time of the backup)");
        click("Apply them");
        screenshot("wizard-pending");
        click("#review");
        click("#apply");
        see("read the result back");

        assertThat(scratch.column("SELECT count() AS v FROM ?", new TableName(database, "orders")))
                .containsExactly("8000");
    }

    @Test
    void theOverviewJudgesByWhatTheBackupWasOfAndItsAgeKeepsTicking() throws Exception {
        backUp("one-table", new Selection(List.of(), List.of(new TableName(database, "orders")), false));
        openBackups();
        see("just now");
        screenshot("backups-scope");

        skipped.set(Duration.ofHours(2));
        see("2 h ago");
        click("#navOverview");
        see("one-table holds " + database + ".orders, with rows. No backup in this repository covers ");
        assertThat(visibleText()).contains("Backed up 2 h ago").doesNotContain("created", "No definition has changed");
        screenshot("overview-scope");
        skipped.set(Duration.ofHours(3));
        see("Backed up 3 h ago");
    }

    private void backUp(String name, Selection selection) {
        picked = home.resolve("backups");
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        new BackupRequest(Repository.inFolder(picked), name, selection, Selection.EVERYTHING, Set.of()),
                        Job.unwatched());
    }

    private void openBackups() {
        click("#repository");
        click("Open a folder…");
    }
}
