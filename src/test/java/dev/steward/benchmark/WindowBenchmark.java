package dev.steward.benchmark;

import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.protect.schedule.RunOptions;
import dev.steward.protect.schedule.Schedule;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Timetable;
import dev.steward.sql.TableName;
import dev.steward.ui.control.CodeView;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;

/** The longest holds of the JavaFX thread on each screen, with 100,000 states, one of 10 MB, and 10,000 tables. */
public final class WindowBenchmark {
    private static final int STATES = StateBenchmark.STATES;
    private static final int TABLES = 10_000;

    private WindowBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (var bench = new Bench("-Xmx512m")) {
            StateBenchmark.fill(bench, STATES);
            addLargeState(bench);
            String repository = bench.folder.resolve("backups").toString();
            addAccident(bench, repository);
            addTables(bench, repository);
            addSchedule(bench.workbench(), repository);
            var window = new TimedWindow(bench);
            connection(window);
            states(window);
            largeState(window);
            backups(window);
            tables(window);
            otherScreens(window);
        } finally {
            Platform.exit();
        }
    }

    /** Of an engine that makes no files, as it is the window that is measured. */
    private static void addTables(Bench bench, String repository) throws IOException, InterruptedException {
        bench.run("CREATE DATABASE d");
        Parallel.forEach(
                IntStream.range(0, TABLES).boxed().toList(),
                4,
                Job.unwatched(),
                n -> bench.run("CREATE TABLE ? (id UInt64, name String) ENGINE = Memory", new TableName("d", "t" + n)));
        bench.command("backup", "create", repository, "--database", "d", "--name", "first");
        bench.command("backup", "create", repository, "--database", "d", "--name", "second");
        bench.workbench()
                .places()
                .save(new SavedRepositories.Named("many", RepositoryConfig.at(repository)), Job.unwatched());
    }

    private static void addAccident(Bench bench, String repository) throws IOException, InterruptedException {
        bench.run("CREATE DATABASE shop");
        bench.run(
                "CREATE TABLE shop.orders ENGINE = MergeTree ORDER BY id AS SELECT number AS id, now() AS at, toString(number) AS note FROM numbers(100000)");
        bench.command("backup", "create", repository, "--database", "shop", "--rows", "--name", "orders");
        bench.run("ALTER TABLE shop.orders DELETE WHERE id % 100 = 0 SETTINGS mutations_sync = 1");
    }

    private static void addSchedule(Workbench workbench, String repository) {
        var backup = new ScheduledBackup(
                "prod", RepositoryConfig.at(repository), false, Selection.EVERYTHING, null, Set.of(), false, null);
        var daily = new Timetable("@daily", ZoneOffset.UTC);
        workbench
                .schedules()
                .save(Schedule.fresh("nightly", backup, daily, RunOptions.NONE, Instant.now()), Job.unwatched());
    }

    private static void connection(TimedWindow window) {
        window.open();
        window.measure("first showing the connection form", window::fillInConnection);
        window.measure("connecting, and first showing Overview", window::connect);
    }

    private static void tables(TimedWindow window) {
        window.measure("first showing Tables", () -> {
            window.click("#navTables");
            window.await(
                    "#tableList", ListView.class, tables -> tables.getItems().size() > TABLES);
            window.await(
                    "#eventTable", TableView.class, events -> !events.getItems().isEmpty());
        });
        window.measure("filtering Tables", () -> window.type("#tableFilter", "t", "t1", "", "shop.orders"));
        window.measure(
                "first showing the tabs of a table",
                () -> Stream.of(1, 2, 3, 4, 0)
                        .forEach(tab -> window.act(() -> window.find("#tabs", TabPane.class)
                                .getSelectionModel()
                                .select(tab))));
        window.measure("first showing a repair", () -> {
            window.click("#repair");
            window.await(
                    "#sampleTable",
                    TableView.class,
                    samples -> !samples.getItems().isEmpty());
        });
        window.measure("first showing a plan", () -> {
            window.click("#reviewRepair");
            window.await(
                    "#script", CodeView.class, script -> !script.shownText().isEmpty());
        });
        window.measure("applying it", () -> {
            window.click("#apply");
            window.await("#undo", Button.class, Button::isVisible);
            window.closeDialog();
        });
    }

    private static void otherScreens(TimedWindow window) {
        window.measure("first showing Journal", () -> window.click("#navJournal"));
        window.measure("first showing Locks", () -> window.click("#navLocks"));
        window.measure("first showing Ingest", () -> window.click("#navIngest"));
        window.measure("showing Overview again", () -> window.click("#navOverview"));
        window.measure("first showing the search, and searching", () -> {
            window.click("#search");
            window.type("#query", "t", "t1", "prod 7");
            window.closeDialog();
        });
    }

    private static void backups(TimedWindow window) {
        window.measure("first showing Backups, with 10,000 tables", () -> {
            window.click("#navBackups");
            window.await("#restore", Button.class, restore -> !restore.isDisabled());
        });
        window.measure("opening another such backup", () -> {
            window.act(() -> window.find("#backupList", ListView.class)
                    .getSelectionModel()
                    .select(1));
            window.await("#restore", Button.class, restore -> !restore.isDisabled());
        });
        window.measure("filtering them", () -> window.type("#objectFilter", "t", "t1", "t12", ""));
        window.measure("ticking them for a backup", () -> {
            window.click("#newBackup");
            window.await(() -> !window.find("#backUp", Button.class).isDisabled());
            window.click("#chooseNone");
            window.click("#chooseAll");
            window.closeDialog();
        });
        window.act(() ->
                window.find("#objectTable", TableView.class).getSelectionModel().select(1));
        window.measure("first showing the restore wizard", () -> {
            window.click("#restore");
            window.await(
                    "#pickTable", TableView.class, objects -> objects.getItems().size() > TABLES);
        });
        window.measure("filtering there", () -> window.type("#pickFilter", "t", "t1", ""));
        window.measure("first showing its target page", () -> {
            window.click("#next");
            window.closeDialog();
        });
        window.measure("first showing the schedules", () -> {
            window.click("#schedulesTab");
            window.await(
                    "#scheduleList",
                    ListView.class,
                    schedules -> !schedules.getItems().isEmpty());
        });
        window.measure("first showing the form of a schedule", () -> {
            window.click("#editSchedule");
            window.closeDialog();
        });
    }

    private static void addLargeState(Bench bench) {
        bench.run(
                """
INSERT INTO meltano.state (state_id, completed_state)
SELECT 'large', concat(?, arrayStringConcat(groupArray(concat('"stream', toString(number), ?)), ', '), '}}}') FROM numbers(105000)""",
                "{\"singer_state\": {\"bookmarks\": {",
                "\": {\"replication_key\": \"updated_at\", \"replication_key_value\": \"2026-01-01 00:00:00\"}");
    }

    private static void states(TimedWindow window) {
        window.measure("first showing State", () -> {
            Bench.report("Window: from choosing State to the first rows", window.showState(), "s");
            window.await(
                    "#stateTable", TableView.class, states -> states.getItems().size() > STATES);
            Job.unwatched().sleep(Duration.ofSeconds(2));
        });
        TableView<?> table = window.find("#stateTable", TableView.class);

        window.measure("reading all rows again", () -> {
            window.click("#refresh");
            Job.unwatched().sleep(Duration.ofSeconds(4));
        });
        window.measure(
                "filtering",
                () -> window.type("#stateFilter", "p", "pr", "prod", "prod source1", "prod", "*:tap-*7-to-*", ""));
        window.measure(
                "sorting",
                () -> Stream.of(1, 6, 7, 3, 4, 0).forEach(column -> window.act(() -> sortBy(table, column))));
        window.measure(
                "scrolling",
                () -> IntStream.range(0, 20).forEach(step -> window.act(() -> table.scrollTo(step * STATES / 20))));
        window.measure(
                "selecting all",
                () -> window.act(() -> table.getSelectionModel().selectAll()));
        window.measure("sorting with all selected", () -> window.act(() -> sortBy(table, 7)));
    }

    /** Ends on another state, so that the large state does not fill the heap for the later screens. */
    private static void largeState(TimedWindow window) {

        window.measure("opening a 10 MB state", () -> {
            window.type("#stateFilter", "large");
            window.await(
                    "#bookmarkTable",
                    TableView.class,
                    bookmarks -> bookmarks.getItems().size() > STATES);
        });
        window.measure("showing its JSON", () -> {
            window.act(() ->
                    window.find("#tabs", TabPane.class).getSelectionModel().select(1));
            window.await(
                    "#json",
                    CodeView.class,
                    json -> json.textProperty().length().get() > 10_000_000);
        });
        window.type("#stateFilter", "prod", "");
    }

    private static <T> void sortBy(TableView<T> table, int column) {
        table.getSortOrder().setAll(List.of(table.getColumns().get(column)));
    }
}
