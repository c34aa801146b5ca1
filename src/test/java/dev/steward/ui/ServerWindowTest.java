package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.StateTables;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import javafx.stage.WindowEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The window on a server of the user's own, on good days and bad. */
class ServerWindowTest extends WindowCase {
    private static final String READING_STATEMENTS = "create_table_query";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void theOverviewSaysWhatItCouldNotCheck() throws Exception {
        StateTables tables = scratch.meltano();
        scratch.state(tables, "prod:a", "{\"singer_state\": {\"bookmarks\": {\"users\": {\"id\": 7}}}}", null);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.rewrite("isValidJSON(", "broken(");
            proxy.rewrite("toInt64(table_dropped_time)", "broken()");
            proxy.rewrite("max(latest_fail_reason)", "broken()");
            open(new Destination.Remote(proxy.settings(), tables));

            see("Steward could not look for dropped tables.");
            see("Mutations are not shown");
            see("The states could not be checked.");
            see("Not known");
            screenshot("overview-unchecked");

            proxy.rewrite("toInt64(table_dropped_time)", "toInt64(table_dropped_time)");
            click("Try again");
            Waiting.eventually().until(() -> !visibleText().contains("could not look for"));
        }
    }

    @Test
    void theDialogExplainsAWrongPasswordAndThenConnects() throws Exception {
        String withoutMeltano = scratch.database();
        open(null);
        click("#toServer");
        type("#host", TestServers.uriOf(TestServers.main()));
        type("#password", "wrong");
        type("#schema", withoutMeltano);
        click("#connect");
        see("refused the login");
        click("Show details");
        screenshot("connect");

        type("#password", TestServers.main().password().reveal());
        click("#connect");
        click("#navState");

        see("This server has no Meltano table " + withoutMeltano + ".state.");

        assertThat(scratch.tablesIn(withoutMeltano)).isEmpty();
    }

    @Test
    void emptyScreensSayWhy() throws Exception {
        open(new Destination.Remote(TestServers.main(), scratch.meltano()));
        Map<String, String> words = Map.of(
                "State",
                "A state appears here",
                "Locks",
                "Nothing is writing state",
                "Backups",
                "No backups open",
                "Journal",
                "Nothing has been changed yet");

        for (Map.Entry<String, String> page : words.entrySet()) {
            click("#nav" + page.getKey());
            see(page.getValue());
            screenshot(page.getKey().toLowerCase(Locale.ROOT) + "-empty");
        }
    }

    @Test
    void aRunningBackupShowsProgressGuardsTheWindowAndCancels() throws Exception {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t (a UInt8) ENGINE = Log");
        picked = Files.createDirectory(home.resolve("backups"));
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold(READING_STATEMENTS);
            open(new Destination.Remote(proxy.settings(), scratch.meltano()));
            startBackupOf(database);
            see("0% · 0 of 2");
            screenshot("job-running");

            Fx.run(() -> stage.fireEvent(new WindowEvent(stage, WindowEvent.WINDOW_CLOSE_REQUEST)));
            see("Quit while work is running?");
            click("Go back");
            assertThat(Fx.get(stage::isShowing)).isTrue();

            click(".cancel-job");
            see("Cancelled. The unfinished backup was removed.");
        }
        assertThat(picked).isEmptyDirectory();
    }

    @Test
    void anUnwritableFolderIsExplained() throws Exception {
        String database = scratch.database();
        picked = Files.createFile(home.resolve("file")).resolve("backups");
        open(new Destination.Remote(TestServers.main(), scratch.meltano()));

        startBackupOf(database);

        see("The backup failed");
        see("Choose another folder.");
        screenshot("failure");
    }

    private void startBackupOf(String database) {
        click("#navBackups");
        click("#newBackup");
        usable("#backUp");
        click("#chooseNone");
        type("#tickFilter", database);
        click("#tick-" + database);
        click("#browse");
        click("#backUp");
    }
}
