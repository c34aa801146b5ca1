package dev.steward.benchmark;

import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.ui.control.CodeView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;

/** 100,000 states and one of 10 MB, on the command line and in the window. Run it with {@code .ci/benchmark StateBenchmark}. */
public final class StateBenchmark {
    private static final int STATES = 100_000;

    private StateBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (var bench = new Bench("-Xmx512m")) {
            fill(bench);
            if (!List.of(arguments).contains("window")) {
                commands(bench);
            }
            addLargeState(bench);
            window(bench);
        }
        System.exit(0);
    }

    private static void fill(Bench bench) {
        StateTables.DEFAULT.definitions().forEach(bench.server.session(Job.unwatched())::execute);
        bench.run(
                """
INSERT INTO meltano.state SELECT
    format('{}:tap-source{}-to-target-clickhouse:{}', ['prod', 'staging', 'dev'][number % 3 + 1], cityHash64(number) % 500, number), NULL,
    concat(?, arrayStringConcat(arrayMap(n -> concat('"stream', toString(n), ?, toString(now() - number), '"}'), range(1 + number % 7)), ', '), '}}}'),
    now() - 600 - cityHash64(number) % 1000000
FROM numbers(?)""",
                "{\"singer_state\": {\"bookmarks\": {",
                "\": {\"replication_key\": \"updated_at\", \"replication_key_value\": \"",
                STATES);
    }

    private static void addLargeState(Bench bench) {
        bench.run(
                """
INSERT INTO meltano.state (state_id, completed_state)
SELECT 'large', concat(?, arrayStringConcat(groupArray(concat('"stream', toString(number), ?)), ', '), '}}}') FROM numbers(105000)""",
                "{\"singer_state\": {\"bookmarks\": {",
                "\": {\"replication_key\": \"updated_at\", \"replication_key_value\": \"2026-01-01 00:00:00\"}");
    }

    private static void commands(Bench bench) throws IOException, InterruptedException {
        double baseline = bench.medianOfFive("connection", "test");
        double list = bench.medianOfFive("state", "list");
        Bench.report("connection test", baseline, "s");
        Bench.report("state list", list, "s");
        Bench.report("state list, against connection test", list / baseline, "times");
        Bench.report("state list --json", bench.medianOfFive("state", "list", "--json"), "s");
        Bench.report("state list --check", bench.command("state", "list", "--check"), "s");
        Bench.report("state export", bench.command("state", "export"), "s");
        Path export = Files.move(bench.output(), bench.folder.resolve("export.json"));
        Bench.report("state snapshot create", bench.command("state", "snapshot", "create"), "s");
        Bench.report("state clear, all", bench.command("state", "clear", "--matching", "*"), "s");
        Bench.report("undo of that", bench.command("undo"), "s");
        bench.run("TRUNCATE TABLE meltano.state");
        Bench.report("state import, all", bench.command("state", "import", export.toString()), "s");
    }

    private static void window(Bench bench) {
        var window = new TimedWindow(bench);
        Bench.report("Window: from connected to the first rows", window.connectAndShowState(), "s");
        TableView<?> table = window.find("#stateTable", TableView.class);
        TextField filter = window.find("#stateFilter", TextField.class);
        window.measure("reading all rows", () -> {
            window.await(() -> table.getItems().size() > STATES);
            Job.unwatched().sleep(Duration.ofSeconds(2));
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
            window.await(() ->
                    window.find("#bookmarkTable", TableView.class).getItems().size() > STATES);
        });
        window.measure("showing its JSON", () -> {
            window.act(() ->
                    window.find("#tabs", TabPane.class).getSelectionModel().select(1));
            window.await(() ->
                    window.find("#json", CodeView.class).textProperty().length().get() > 10_000_000);
        });
    }

    private static <T> void sortBy(TableView<T> table, int column) {
        table.getSortOrder().setAll(List.of(table.getColumns().get(column)));
    }
}
