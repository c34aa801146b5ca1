package dev.steward.cli;

import dev.steward.clickhouse.ServerInfo;
import dev.steward.workbench.ConnectionTest;
import java.util.ArrayList;
import java.util.StringJoiner;
import java.util.function.Function;

/** The steps of {@code connection test}, for people and for scripts. */
final class CheckupText {
    private CheckupText() {}

    static String text(ConnectionTest.Report report) {
        var lines = new StringJoiner("\n");
        for (ConnectionTest.Check check : report.checks()) {
            String mark = switch (check.outcome()) {
                case PASSED -> "ok";
                case WARNING -> "warning";
                case FAILED -> "FAILED";
                case SKIPPED -> "-";
            };
            lines.add("%-8s %-8s %s".formatted(check.step().title(), mark, check.words()));
        }
        report.obstacles()
                .forEach((feature, obstacle) -> lines.add("  %-3s  %-25s %s"
                        .formatted(obstacle.isEmpty() ? "yes" : "no", feature.verb(), obstacle)
                        .stripTrailing()));
        return lines.toString();
    }

    static JsonObject json(ConnectionTest.Report report) {
        JsonObject json = JsonObject.of("ok", report.failure() == null);
        ServerInfo server = report.server();
        if (server != null) {
            json.put("version", server.version())
                    .put("user", server.user())
                    .put("server_id", server.id())
                    .put("read_only", report.readOnly())
                    .put("meltano_tables", report.passed(ConnectionTest.Step.MELTANO));
        }
        Function<ConnectionTest.Check, JsonObject> step = check -> JsonObject.of("step", check.step())
                .put("outcome", check.outcome())
                .put("message", check.words());
        var features = new ArrayList<JsonObject>();
        report.obstacles()
                .forEach((feature, obstacle) -> features.add(JsonObject.of("feature", feature)
                        .put("allowed", obstacle.isEmpty())
                        .put("reason", obstacle)));
        return json.putEach("steps", report.checks(), step).put("features", features);
    }
}
