package dev.steward.protect.coverage;

import dev.steward.failure.FileFailure;
import dev.steward.sql.TableName;
import dev.steward.text.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** A report in Prometheus's text format. */
public final class PrometheusText {
    private static final String PREFIX = "steward_coverage_";

    private final StringBuilder text = new StringBuilder();

    private PrometheusText() {}

    public static String of(CoverageReport report) {
        var metrics = new PrometheusText();
        List<TableCoverage> needed = report.tables().values().stream()
                .filter(table -> table.status() != TableCoverage.Status.NOT_NEEDED)
                .toList();
        metrics.begin("tables", "The number of live tables with each status.");
        for (TableCoverage.Status status : TableCoverage.Status.values()) {
            int count = report.with(status).size();
            metrics.sample("tables", "{status=\"" + status.word() + "\"}", count);
        }
        metrics.ofTables(
                "protected",
                "1 if a recent backup is known to hold all rows of the table, and otherwise 0.",
                needed,
                table -> Optional.of(table.needsAttention() ? 0L : 1L));
        metrics.ofTables(
                "backup_timestamp_seconds",
                "When the newest backup with all rows of the table began.",
                needed,
                table -> table.backupWithRows().map(saved -> saved.time().getEpochSecond()));
        metrics.ofTables(
                "verified_timestamp_seconds",
                "When that backup was last verified.",
                needed,
                table -> Optional.ofNullable(table.verifiedAt()).map(Instant::getEpochSecond));
        metrics.ofTables(
                "rehearsed_timestamp_seconds",
                "When the table last came back from that backup in a rehearsal.",
                needed,
                table -> Optional.ofNullable(table.rehearsedAt()).map(Instant::getEpochSecond));
        metrics.single(
                "unread",
                "The number of repositories and backups that could not be read.",
                report.unread().size());
        metrics.single(
                "checked_timestamp_seconds",
                "When this report was made.",
                report.checkedAt().getEpochSecond());
        return metrics.text.toString();
    }

    /** Replaces the file at once. It gets the usual permissions and not Steward's private ones, because an exporter runs as another user. */
    public static void write(CoverageReport report, Path file) {
        Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".partial");
        try {
            try {
                Files.writeString(draft, of(report));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        }
    }

    private void ofTables(
            String name, String help, List<TableCoverage> tables, Function<TableCoverage, Optional<Long>> value) {
        begin(name, help);
        for (TableCoverage table : tables) {
            TableName of = table.name();
            String labels = "{database=" + quoted(of.database()) + ",table=" + quoted(of.table()) + "}";
            value.apply(table).ifPresent(number -> sample(name, labels, number));
        }
    }

    private void single(String name, String help, long value) {
        begin(name, help);
        sample(name, "", value);
    }

    private void begin(String name, String help) {
        text.append("# HELP " + PREFIX + name + " " + help + "\n# TYPE " + PREFIX + name + " gauge\n");
    }

    private void sample(String name, String labels, long value) {
        text.append(PREFIX + name + labels + " " + value + "\n");
    }

    /** A label must be UTF-8, which a table's name need not be. */
    private static String quoted(String label) {
        return "\""
                + Utf8.escaped(label, "\n")
                        .replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n") + "\"";
    }
}
