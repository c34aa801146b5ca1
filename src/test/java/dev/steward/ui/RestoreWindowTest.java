package dev.steward.ui;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.sql.TableName;
import dev.steward.testing.Fx;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RestoreWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void comparesReplacesPurgesAndUndrops() throws Exception {
        String database = scratch.database();
        var orders = new TableName(database, "orders");
        scratch.runIn(
                database,
                "CREATE TABLE $db.orders (id UInt64, net Decimal(9, 2)) ENGINE = MergeTree ORDER BY id",
                "CREATE VIEW $db.totals AS SELECT sum(net) FROM $db.orders");
        backUpAsNightly(database);
        scratch.runIn(
                database,
                "ALTER TABLE $db.orders ADD COLUMN oops String, MODIFY COLUMN net Float64",
                "INSERT INTO $db.orders VALUES (1, 2.5, 'x')");
        open(new Destination.Remote(TestServers.main(), scratch.meltano(), "prod-eu", true));
        click("#navBackups");
        click("#repository");
        click("Open a folder…");
        see("Different");
        click("#backupMenu");
        click("#compare");
        see("- column oops String");
        see("1 different");
        screenshot("compare");
        click("Close");

        click("#restore");
        see(database + ".totals");
        screenshot("wizard-pick");
        click("#next");
        click("#replace");
        click("Keep the live rows");
        screenshot("wizard-target");
        click("#review");
        see("~ column net: Float64 → Decimal(9, 2)");
        screenshot("wizard-review");
        assertThat(Fx.get(() -> stage.getScene().lookup("#apply").isDisabled())).isTrue();
        type("#typed", "orders");
        click("#apply");
        see("read the result back");
        click("Close");
        assertThat(scratch.column("SELECT tuple(*) AS v FROM ?", orders)).containsExactly("(1,2.5)");

        click("#navJournal");
        click("#setAside");
        click(orders.toString());
        see("Closed");
        click("#open");
        click("#apply");
        see("read the result back");
        click("Close");
        usable("#hide");
        screenshot("set-aside");
        click("#hide");
        click("#apply");
        see("read the result back");
        click("Close");
        see("Closed");
        click("#purge");
        click("#acceptRisk");
        assertThat(Fx.get(() -> stage.getScene().lookup("#apply").isDisabled())).isTrue();
        type("#typed", "orders");
        click("#apply");
        see("read the result back");
        assertThat(Fx.get(() -> stage.getScene().lookup(".sheet #undo").isVisible()))
                .isFalse();
        click("Close");
        see("Nothing is set aside");
        click("Close");

        scratch.runIn(
                database, "DROP TABLE $db.orders SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        click("#navOverview");
        see(orders + " was dropped");
        see(orders + " dropped");
        screenshot("overview-undrop");
        click("Undrop…");
        click("#apply");
        see("read the result back");
        click("Close");
        eventually().until(() -> !visibleText().contains(orders + " dropped"));
        assertThat(scratch.tablesIn(database)).containsExactly("orders", "totals");
    }

    @Test
    void undropsAWholeDatabase() throws Exception {
        String database = scratch.database();
        IntStream.range(0, 6)
                .forEach(n -> scratch.runIn(
                        database, "CREATE TABLE $db.t" + n + " ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n"));
        scratch.runIn(
                database, "DROP DATABASE $db SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        open(new Destination.Remote(TestServers.main(), scratch.meltano()));

        see("The database " + database + " was dropped.");
        see("can bring back 6 tables with all rows: t0, t1, t2, t3, t4, t5.");
        screenshot("overview-undrop-database");
        click("Undrop all…");
        usable("#apply");
        screenshot("undrop-database");
        click("#apply");
        see("read the result back");

        assertThat(scratch.tablesIn(database)).hasSize(6);
    }

    @Test
    void anUndropBringsTheViewsBackFromABackupUnlessTheyAreLeftOut() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.events (n UInt8) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.totals ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.events");
        backUpAsNightly(database);
        Wiring.workbench(TestServers.environment(home), Clock.systemUTC())
                .places()
                .save(new SavedRepositories.Named("backups", RepositoryConfig.at(picked.toString())), Job.unwatched());
        scratch.runIn(
                database,
                "INSERT INTO $db.events VALUES (1)",
                "DROP DATABASE $db SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0",
                "SYSTEM FLUSH LOGS");
        open(new Destination.Remote(TestServers.main(), scratch.meltano()));

        click("Undrop all…");
        click(Action.WITHOUT_VIEWS.label() + "…");
        see("would miss all inserts");
        screenshot("undrop-without-views");
        assertThat(copiedCommand()).contains("--without-views");
        click("#dismiss");
        click("Undrop all…");
        see("So that no materialized view misses an insert");
        usable("#apply");
        screenshot("undrop-views");
        click("#apply");
        see("read the result back");
        scratch.runIn(database, "INSERT INTO $db.events VALUES (2)");

        assertThat(scratch.column("SELECT n AS v FROM ?", new TableName(database, "totals")))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aRestoreThatHoldsSomethingBackDoesNotSayThatItIsDone() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (a UInt8) ENGINE = Log",
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR ENGINE = Memory EMPTY AS SELECT 1 AS a");
        backUpAsNightly(database);
        scratch.runIn(database, "DROP TABLE $db.t SYNC", "DROP VIEW $db.fresh SYNC");

        open(new Destination.Remote(TestServers.main(), scratch.meltano()));
        click("#navBackups");
        click("#repository");
        click("Open a folder…");
        see("Missing");
        click(database);
        click("#restore");
        click("#review");
        click("#apply");

        see("repeat the restore and allow that.");
        usable(Action.START_STREAMS.label() + "…");
        assertThat(Fx.get(() -> stage.getScene().lookup("#outcome").isVisible()))
                .isFalse();
        screenshot("restore-in-part");
        assertThat(scratch.tablesIn(database)).containsExactly("t");
    }

    @Test
    void restoresToAnotherSavedConnection(@TempDir Path data) throws Exception {
        picked = Samples.chBackup("tar-plain", home).resolve("full1");
        try (Engine other = TestServers.startOwn(data);
                Server there = TestServers.connect(other.settings())) {
            open(new Destination.Remote(TestServers.main(), scratch.meltano()));
            workbench
                    .profiles()
                    .save(
                            new Destination.Remote(other.settings(), StateTables.DEFAULT, "staging", false),
                            Job.unwatched());
            click("#navBackups");
            click("#repository");
            click("Open a folder…");
            type("#objectFilter", "shop.country_dict");
            click("country_dict");
            click("#restore");
            click("#toOtherServer");

            click("staging");
            type("#password", other.settings().password().reveal());
            click("#connect");
            see("Restore from full1 to staging");
            see("Also restore the objects that these depend on: shop.countries");
            click("#review");
            click("#apply");
            see("read the result back");

            assertThat(Scratch.columnOn(
                            there, "SELECT name AS v FROM system.tables WHERE database = 'shop' ORDER BY name"))
                    .containsExactly("countries", "country_dict");
            assertThat(Files.readString(home.resolve("profiles.json")))
                    .doesNotContain(other.settings().password().reveal());
        }
    }

    private void backUpAsNightly(String database) {
        picked = home.resolve("backups");
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        new BackupRequest(Repository.inFolder(picked), "nightly", List.of(database)),
                        Job.unwatched());
    }
}
