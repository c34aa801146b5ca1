package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.MissingGrants;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.stage.Window;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The window of a user who may only read. */
class GrantsWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void whatIsNotGrantedIsDisabledAndSaysWhy() throws Exception {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "prod:tap-pg-to-target-ch", "aaaa", 100);
        open(new Destination.Remote(TestServers.embeddedAs("reader"), tables));
        Job job = Job.unwatched();
        try (Connection admin = workbench
                .connections()
                .connectWithGrants(
                        new Destination.Remote(TestServers.embedded(), tables), Server.Access.READ_WRITE, job)) {
            JournalEntry cleared = workbench
                    .plans()
                    .apply(LockClearing.plan(admin.server(), tables, lock -> true, true, job), admin.server(), job);
            workbench.history().snapshots().take("before", admin.server().session(job), tables, job);
            var allowed = new MissingGrants(admin);
            assertThat(List.of(allowed.ofUndoing(cleared), allowed.ofAnyUndo(), MissingGrants.ofCreatingTables(admin)))
                    .containsOnly("");
        }

        click("#navJournal");
        see("User reader may not undo this. Missing grants: INSERT ON " + tables.locks());
        assertThat(Fx.get(() -> stage.getScene().lookup("#undoEntry").isDisabled()))
                .isTrue();
        screenshot("undo-denied");

        click("Actions");
        MenuItem undo = Fx.get(() -> ((MenuBar) stage.getScene().lookup(".menu-bar"))
                .getMenus().stream()
                        .flatMap(menu -> menu.getItems().stream())
                        .filter(item -> "Undo the latest change… (not granted)".equals(item.getText()))
                        .findFirst()
                        .orElseThrow());
        usable("Export all states…");
        assertThat(Fx.get(undo::isDisable)).isTrue();
        assertExplained(undo::getStyleableNode, "has no grant to change state, locks or tables");
        click("Snapshots of all states…");
        see("before");
        assertDenied("#restoreAll", "may not change state");
        click("Close");

        robot.push(KeyCode.SHORTCUT, KeyCode.K);
        type("#query", "clear stale");
        see("Clear stale locks… (not granted)");
        robot.type(KeyCode.ENTER);
        see("User reader may not clear locks");
        click("Close");

        scratch.runIn(tables.schema(), "DROP TABLE $db.state");
        click("#refresh");
        see("This server has no Meltano table");
        assertDenied("#createTables", "CREATE TABLE ON " + tables.states());
    }

    private void assertDenied(String query, String reason) {
        Node control = Fx.get(() -> stage.getScene().lookup(query));
        assertThat(Fx.get(control::isDisabled)).isTrue();
        assertExplained(() -> control, reason);
    }

    private void assertExplained(Supplier<Node> control, String reason) {
        Waiting.eventually().alias(reason).until(() -> {
            Point2D middle = Fx.get(() -> robot.point(control.get()).query());
            Stream.of(middle.add(2, 0), middle).forEach(robot.robotContext().getMouseRobot()::move);
            return Fx.get(() -> Window.getWindows().stream()
                    .anyMatch(
                            open -> open instanceof Tooltip tip && tip.getText().contains(reason)));
        });
    }
}
