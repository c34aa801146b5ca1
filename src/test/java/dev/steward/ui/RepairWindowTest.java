package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.util.List;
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
