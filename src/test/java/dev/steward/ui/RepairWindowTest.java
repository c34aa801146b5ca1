package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** The sandbox has lost 1,500 rows of shop.order_items to a DELETE, and has got 400 new ones since. */
class RepairWindowTest extends WindowCase {
    @Test
    void aWrongDeleteIsRepairedInFiveClicksFromTheOverview() throws Exception {
        open(Destination.SANDBOX);
        see("Backed up 9 h ago");

        click("#navTables");
        click("shop.order_items");
        click("#repair");
        see("1,500 missing");
        screenshot("repair-delete");
        click("#reviewRepair");
        click("#apply");

        see("read the result back");
        assertThat(column("SELECT count() AS v FROM shop.order_items")).containsExactly("50400");
        click("Close");
    }

    @Test
    void anEarlierBackupIsChosenWhenTheNewestHasTheDamageToo() throws Exception {
        open(Destination.SANDBOX);
        see("Backed up 9 h ago");
        try (Connection sandbox = connect()) {
            var shop = new Selection(List.of("shop"), List.of(), false);
            var request = new BackupRequest(
                    Repository.at(workbench.sandbox().backups(), null),
                    "too-late",
                    shop,
                    Selection.EVERYTHING,
                    Set.of());
            new BackupMaker(Clock.systemUTC())
                    .make(sandbox.server(), request, Job.unwatched())
                    .requireComplete();
        }
        run("ALTER TABLE shop.order_items DROP COLUMN quantity");
        click("#navTables");
        click("shop.order_items");
        see("Protected by too-late");
        click("#repair");
        see("No row differs");
        screenshot("repair-nothing");

        click("#otherBackups");
        robot.type(KeyCode.DOWN, KeyCode.ENTER);

        see("compared with backup last-night");
        see("1,500 missing");
        click("#reviewRepair");
        see("do not come back: quantity");
        screenshot("repair-plan-without-column");
        click("Get the dropped columns back…");
        see("48,388 changed");
    }

    @Test
    void maskedRowsAreOfferedOnTheOverviewWithTheirStatements() throws Exception {
        open(Destination.SANDBOX);

        click("Undelete…");
        see("1,500 deleted");
        see("20750");
        screenshot("undelete");
        type("#where", "order_id > 20500");
        click("#compareAgain");
        see("500 deleted");
        click("#reviewRepair");
        click("#apply");

        see("read the result back");
        assertThat(column("SELECT count() AS v FROM shop.order_items")).containsExactly("49400");
        click("Close");
    }

    @Test
    void theUndeleteDialogCountsTheDeletesThatItDoesNotShow() throws Exception {
        open(Destination.SANDBOX);
        see("Backed up 9 h ago");
        for (int order = 1; order <= 5; order++) {
            run("DELETE FROM shop.order_items WHERE order_id = " + order);
        }

        click("Undelete…");

        see("The history of the table shows 2 more.");
        screenshot("undelete-many");
    }

    @Test
    void missingRowsChangedRowsAndADroppedColumnComeBackFromTheBackupsPage() throws Exception {
        open(Destination.SANDBOX);
        see("Backed up 9 h ago");
        run(
                "DELETE FROM shop.orders WHERE id % 50 = 0",
                "ALTER TABLE shop.orders UPDATE total = 0, status = 'returned' WHERE id % 700 = 1 SETTINGS mutations_sync = 2",
                "ALTER TABLE shop.products DROP COLUMN category");
        click("#navBackups");
        type("#objectFilter", "orders");
        click("orders");
        click("#repairRows");
        see("500 missing");
        click("36 changed");
        see("Live");
        screenshot("repair");
        picked = home.resolve("differences.csv");
        click("#saveCsv");
        Waiting.eventually().until(() -> Files.exists(picked));
        assertThat(Files.readAllLines(picked)).hasSize(1 + 500 + 2 * 36);
        click("#withChanged");
        click("#reviewRepair");
        see("500 rows will be put back");
        screenshot("repair-plan");
        click("#apply");
        see("read the result back");
        click("Close");
        assertThat(column("SELECT (count(), countIf(total = 0))::String AS v FROM shop.orders"))
                .containsExactly("(25000,0)");

        type("#objectFilter", "products");
        click("products");
        click("#repairRows");
        see("Columns dropped since the backup: category.");
        screenshot("repair-dropped-column");
        click("Get back category");
        see("300 changed");
        click("#where");
        robot.type(KeyCode.ENTER);
        click("#apply");
        see("read the result back");
        click("Close");
        assertThat(column("SELECT countIf(category != '')::String AS v FROM shop.products"))
                .containsExactly("300");
    }

    private void run(String... statements) {
        try (Connection sandbox = connect()) {
            Stream.of(statements).map(Sql::of).forEach(sandbox.server().session(Job.unwatched())::execute);
        }
    }

    private List<String> column(String query) {
        try (Connection sandbox = connect()) {
            return Scratch.columnOn(sandbox.server(), query);
        }
    }

    private Connection connect() {
        return workbench.connections().connect(Destination.SANDBOX, Server.Access.READ_WRITE, Job.unwatched());
    }
}
