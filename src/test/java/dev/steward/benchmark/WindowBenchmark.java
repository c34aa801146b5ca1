package dev.steward.benchmark;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.sql.TableName;
import dev.steward.ui.control.CodeView;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;

/** The longest holds of the JavaFX thread, with 100,000 states, one of 10 MB, and 10,000 tables. */
public final class WindowBenchmark {
    private static final int STATES = StateBenchmark.STATES;
    private static final int TABLES = 10_000;

    private WindowBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (var bench = new Bench("-Xmx512m")) {
            StateBenchmark.fill(bench, STATES);
            addLargeState(bench);
            addTables(bench);
            var window = new TimedWindow(bench);
            states(window);
            tables(window);
        } finally {
            Platform.exit();
        }
    }

    /** Of an engine that makes no files, as it is the window that is measured. */
    private static void addTables(Bench bench) throws IOException, InterruptedException {
        bench.run("CREATE DATABASE d");
        Parallel.forEach(
                IntStream.range(0, TABLES).boxed().toList(),
                4,
                Job.unwatched(),
                n -> bench.run("CREATE TABLE ? (id UInt64, name String) ENGINE = Memory", new TableName("d", "t" + n)));
        String repository = bench.folder.resolve("backups").toString();
        bench.command("backup", "create", repository, "--database", "d", "--name", "first");
        bench.command("backup", "create", repository, "--database", "d", "--name", "second");
        bench.workbench()
                .places()
                .save(new SavedRepositories.Named("many", RepositoryConfig.at(repository)), Job.unwatched());
    }

    private static void tables(TimedWindow window) {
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
        window.measure(
                "filtering them",
                () -> Stream.of("t", "t1", "t12", "")
                        .forEach(text -> window.act(() ->
                                window.find("#objectFilter", TextField.class).setText(text))));
        window.measure("ticking them for a backup", () -> {
            window.click("#newBackup");
            window.await(() -> !window.find("#backUp", Button.class).isDisabled());
            window.click("#chooseNone");
            window.click("#chooseAll");
            window.click(".sheet #dismiss");
        });
        window.act(() ->
                window.find("#objectTable", TableView.class).getSelectionModel().select(1));
        window.measure("first showing the restore wizard", () -> {
            window.click("#restore");
            window.await(
                    "#pickTable", TableView.class, objects -> objects.getItems().size() > TABLES);
        });
        window.measure("filtering there", () -> {
            Stream.of("t", "t1", "")
                    .forEach(text -> window.act(
                            () -> window.find("#pickFilter", TextField.class).setText(text)));
            window.click(".sheet #dismiss");
        });
        window.measure("searching all of it", () -> {
            window.click("#search");
            Stream.of("t", "t1", "prod 7")
                    .forEach(text -> window.act(
                            () -> window.find("#query", TextField.class).setText(text)));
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
        window.fillInConnection();
        window.measure("connecting, and first showing State", () -> {
            Bench.report("Window: from connected to the first rows", window.connectAndShowState(), "s");
            window.await(
                    "#stateTable", TableView.class, states -> states.getItems().size() > STATES);
            Job.unwatched().sleep(Duration.ofSeconds(2));
        });
        TableView<?> table = window.find("#stateTable", TableView.class);
        TextField filter = window.find("#stateFilter", TextField.class);
        window.measure("reading all rows again", () -> {
            window.click("#refresh");
            Job.unwatched().sleep(Duration.ofSeconds(4));
        });
        window.measure(
                "filtering",
                () -> Stream.of("p", "pr", "prod", "prod source1", "prod", "*:tap-*7-to-*", "")
                        .forEach(text -> window.act(() -> filter.setText(text))));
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
        window.measure("opening a 10 MB state", () -> {
            window.act(() -> filter.setText("large"));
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
    }

    private static <T> void sortBy(TableView<T> table, int column) {
        table.getSortOrder().setAll(List.of(table.getColumns().get(column)));
    }
}
