package dev.steward.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.json.JsonWriter;
import dev.steward.workbench.ConnectionTest;
import java.util.List;
import java.util.StringJoiner;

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

    static JsonNode json(ConnectionTest.Report report) {
        ObjectNode json = JsonWriter.object().put("ok", report.failure() == null);
        ServerInfo server = report.server();
        if (server != null) {
            json.put("version", server.version())
                    .put("user", server.user())
                    .put("server_id", server.id())
                    .put("read_only", report.readOnly())
                    .put("meltano_tables", report.passed(ConnectionTest.Step.MELTANO));
        }
        json.set(
                "steps",
                JsonWriter.array(
                        report.checks(),
                        check -> JsonWriter.object()
                                .put("step", check.step().word())
                                .put("outcome", check.outcome().word())
                                .put("message", check.words())));
        return json.set(
                "features",
                JsonWriter.array(
                        List.copyOf(report.obstacles().entrySet()),
                        entry -> JsonWriter.object()
                                .put("feature", entry.getKey().word())
                                .put("allowed", entry.getValue().isEmpty())
                                .put("reason", entry.getValue())));
    }
}
