package dev.steward.ui;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The work on Meltano's state, with mouse and keyboard, checked on the server. */
class StateWindowTest extends WindowCase {
    private static final String ID = "prod:tap-shop-to-target-ch";
    private static final String STATE =
            "{\"singer_state\": {\"bookmarks\": {\"orders\": {\"replication_key\": \"id\", \"replication_key_value\": %d}, \"users\": {\"lsn\": 7}}}}";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    private StateTables tables;

    @BeforeEach
    void createState() {
        tables = scratch.meltano();
        scratch.state(tables, ID, STATE.formatted(900), null);
    }

    @Test
    void rewindsAStreamComparesVersionsAndRollsBack() throws Exception {
        openState();
        click("orders");
        click("#rewind");
        type("#position", "500");
        screenshot("rewind");
        click("#review");
        see("A run may be under way");
        see("+         \"replication_key_value\": 500");
        screenshot("review-diff");
        applyAndClose();
        assertThat(scratch.states(tables)).containsExactly(new State(ID, STATE.formatted(500), null));

        see("500");
        click("History");
        see("-         \"replication_key_value\": 900");
        screenshot("history");
        click("#rollBack");
        applyAndClose();
        assertThat(scratch.states(tables)).containsExactly(new State(ID, STATE.formatted(900), null));
    }

    @Test
    void repairsAnUnreadableStateAndUndoesThatFromTheJournal() throws Exception {
        scratch.state(tables, "broken", "{\"bookmarks\": {\"a\": 1}", null);
        openState();
        see("Unreadable");
        see("is not JSON");
        screenshot("state-unreadable");

        click("Repair…");
        see("line 1, column 23");
        screenshot("editor");
        robot.type(KeyCode.END).write("}", 0);
        click("#wrap");
        click("#review");
        applyAndClose();
        assertThat(scratch.states(tables))
                .contains(new State("broken", "{\"singer_state\": {\"bookmarks\": {\"a\": 1}}}", null));

        click("#navJournal");
        click("#undoEntry");
        applyAndClose();
        see("Undone");
        assertThat(scratch.states(tables)).contains(new State("broken", "{\"bookmarks\": {\"a\": 1}", null));
    }

    @Test
    void exportsClearsManyAndImportsAgain() throws Exception {
        scratch.state(tables, "dev:tap-shop-to-target-ch", STATE.formatted(1), STATE.formatted(2));
        List<State> before = scratch.states(tables);
        picked = home.resolve("states.json");
        openState();
        click("dev");
        robot.push(KeyCode.SHORTCUT, KeyCode.A);
        see("2 states selected");
        screenshot("state-several");
        click("#exportSelected");
        see("Saved 2 states");
        click("#clearSelected");
        see("2 removed");
        applyAndClose();
        see("No state yet");

        scratch.state(tables, ID, STATE.formatted(5), null);
        click("#import");
        click("A file…");
        see("1 new, 1 changed");
        screenshot("import");
        applyAndClose();
        assertThat(scratch.states(tables)).isEqualTo(before);
    }

    @Test
    void rowsAreSelectedAsInAnyTable() throws Exception {
        Stream.of("a", "b", "c", "d").forEach(id -> scratch.state(tables, id, STATE.formatted(1), null));
        openState();
        click("b");
        robot.press(KeyCode.SHIFT);
        click("d");
        see("3 states selected");
        robot.type(KeyCode.DOWN).release(KeyCode.SHIFT);
        see("4 states selected");
        robot.press(KeyCode.SHORTCUT);
        click("c");
        robot.release(KeyCode.SHORTCUT);
        click("Extractor");
        click("Extractor");
        see("3 states selected");

        click("#clearSelected");
        applyAndClose();
        assertThat(scratch.states(tables)).extracting(State::stateId).containsExactly("a", "c");
    }

    @Test
    void movesAStateAndRestoresTheOldIdFromASnapshot() throws Exception {
        openState();
        click("#snapshots");
        type("#snapshotName", "before-rename");
        click("#take");
        see("Saved 1 state");
        click("Close");

        click("#more");
        click("Move to another ID…");
        screenshot("prompt");
        type("#answer", "shop");
        robot.type(KeyCode.DOWN, KeyCode.ENTER);
        see("are both " + ID);
        robot.type(KeyCode.ESCAPE);
        type("#answer", ID + ":eu");
        click("#accept");
        applyAndClose();
        see(ID + ":eu");
        assertThat(scratch.states(tables)).extracting(State::stateId).containsExactly(ID + ":eu");

        click("#snapshots");
        click(ID);
        screenshot("snapshots");
        click("#restoreSelected");
        applyAndClose();
        assertThat(scratch.states(tables)).extracting(State::stateId).containsExactly(ID, ID + ":eu");

        click("#snapshots");
        click("#deleteSnapshot");
        see("Delete snapshot before-rename?");
        robot.type(KeyCode.ESCAPE);
        assertThat(home.resolve("history/snapshots/before-rename.jsonl")).exists();
        click("#deleteSnapshot");
        click("#confirm");
        see("No snapshots yet");
        assertThat(home.resolve("history/snapshots/before-rename.jsonl")).doesNotExist();
    }

    @Test
    void opensAProjectAndFindsItsTablesElsewhere() throws Exception {
        ConnectionSettings server = TestServers.main();
        String empty = scratch.database();
        picked = Files.createDirectory(home.resolve("project"));
        Files.writeString(
                picked.resolve(".env"),
                "MELTANO_STATE_BACKEND_CLICKHOUSE_PASSWORD='"
                        + server.password().reveal() + "'\n");
        Files.writeString(
                picked.resolve("meltano.yml"), """
state_backend:
  uri: clickhouse://%s@%s/default
  clickhouse:
    secure: %s
    schema: %s${UNSET}
""".formatted(server.user(), server.address(), server.secure(), empty));
        open(null);
        click("#toProject");
        see(".env, line 1");
        see("uses ${UNSET}");
        screenshot("project");
        click("#connect");

        click("#navState");
        see("This server has no Meltano table " + empty + ".state.");
        screenshot("state-no-tables");
        var candidates = (ListView<?>) usable("#candidates");
        Fx.run(() -> candidates.scrollTo(candidates.getItems().indexOf(tables)));
        click("Use " + tables.states());
        see("tap-shop");
        assertThat(scratch.tablesIn(empty)).isEmpty();
    }

    @Test
    void aProjectStaysReadOnlyIfStewardWasStartedSo() throws Exception {
        picked = Files.createDirectory(home.resolve("project"));
        Files.writeString(
                picked.resolve("meltano.yml"),
                "state_backend:\n  uri: clickhouse://reader@"
                        + TestServers.main().address() + "/default\n");
        access = Server.Access.READ_ONLY;
        open(null);

        click("#toProject");
        see("meltano.yml");

        var readOnly = (CheckBox) Fx.get(() -> stage.getScene().getRoot().lookupAll("#readOnly").stream()
                .reduce((first, last) -> last)
                .orElseThrow());
        assertThat(Fx.get(() -> readOnly.isSelected() && readOnly.isDisabled())).isTrue();
        screenshot("project-read-only");
    }

    @Test
    void locksAreLiveUntilTheWindowIsHidden() throws Exception {
        scratch.run("SYSTEM STOP MERGES ?", tables.locks());
        try (var proxy = new FaultyProxy(TestServers.main())) {
            open(new Destination.Remote(proxy.settings(), tables));
            click("#navLocks");
            see("No locks");
            scratch.lock(tables, ID, "aaaa", 100);
            scratch.lock(tables, ID, "bbbb", 40);
            see("2 locks in");
            click(ID);
            see("2 writers contend");
            screenshot("locks-contended");

            Fx.run(stage::hide);
            // Longer than two polls. One may have been on its way.
            long before = proxy.count("SELECT DISTINCT state_id");
            eventually()
                    .during(Duration.ofSeconds(5))
                    .until(() -> proxy.count("SELECT DISTINCT state_id") <= before + 1);
            Fx.run(stage::show);
            eventually().until(() -> proxy.count("SELECT DISTINCT state_id") > before + 1);
        }
        see("Not answering");
    }

    private void openState() throws TimeoutException {
        open(new Destination.Remote(TestServers.main(), tables));
        click("#navState");
    }

    private void applyAndClose() {
        click("#apply");
        see("read the result back");
        robot.type(KeyCode.ESCAPE);
        eventually().until(() -> !visibleText().contains("read the result back"));
    }
}
