package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.Column;
import dev.steward.journal.Note;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** CDC tables and their health, for people and for programs. */
final class HealthText {

    private static final String NONE = "There is no ReplacingMergeTree table, and none with a CDC tool's columns.";

    private HealthText() {}

    static JsonObject json(CdcTable table) {
        return JsonObject.naming(table.name())
                .put("writer", table.tool())
                .put("mode", table.mode())
                .put("version_column", table.version().map(Column::name))
                .put("delete_column", table.deleteColumn().map(Column::name))
                .put("final_hides_tombstones", table.finalHidesTombstones())
                .put("rows", table.size().rows())
                .put("parts", table.size().parts())
                .put("bytes", table.size().bytes())
                .put("scan_bytes", table.size().scanned())
                .put("key", table.key())
                .putEach("notes", table.notes(), Note::sentences);
    }

    /** What is not known is null, and never 0. */
    static JsonObject json(ScanResult outcome) {
        Optional<Health> health = outcome.found();
        Optional<Health> keyed = health.filter(Health::hasKeys);
        Function<Health.PartitionCounts, JsonObject> partition = share -> with(
                keyed.map(any -> share.counts()),
                JsonObject.of("id", share.id()).put("rows", share.counts().rows()));
        return with(keyed.map(Health::total), json(outcome.table()).put("rows", outcome.rows()))
                .put("checked", health.isPresent())
                .put("estimate", health.filter(Health::isEstimate).isPresent())
                .put("newest_at", health.map(Health::newest))
                .put("age_seconds", health.flatMap(Health::age).map(Duration::toSeconds))
                .put("lag_ms", health.map(Health::lag).map(Duration::toMillis))
                .putEach("partitions", health.map(Health::partitions).orElse(List.of()), partition)
                .putEach("notes", outcome.notes(), Note::sentences);
    }

    static TextTable<CdcTable> listing(List<CdcTable> tables) {
        return new TextTable<>(tables, NONE)
                .left("TABLE", CdcTable::name)
                .left("WRITER", CdcTable::origin)
                .right("ROWS", table -> table.size().rows())
                .right("PARTS", table -> table.size().parts())
                .right("SIZE", table -> Amounts.bytes(table.size().bytes()))
                .left("KEY", table -> String.join(", ", table.key()));
    }

    static String report(List<ScanResult> outcomes, boolean byPartition) {
        String tables = new TextTable<>(outcomes, NONE)
                .left("TABLE", scan -> scan.table().name())
                .left("WRITER", scan -> scan.table().origin())
                .right("ROWS", ScanResult::rows)
                .right("KEYS", scan -> scan.formatted(RowCounts::keys))
                .right("WAITING", scan -> scan.table().isUpsert() ? scan.formatted(RowCounts::waiting) : "")
                .right(
                        "NEVER MERGE",
                        scan -> scan.formatted(scan.table().isUpsert() ? RowCounts::stranded : RowCounts::duplicates))
                .right("TOMBSTONES", scan -> scan.formatted(RowCounts::tombstones))
                .right("PARTS", scan -> scan.table().size().parts())
                .right("NEWEST", scan -> scan.found().flatMap(Health::age).map(age -> Times.span(age) + " ago"))
                .right("LAG", scan -> scan.found().map(Health::lagInWords))
                .text();
        String notes = outcomes.stream()
                .flatMap(scan -> scan.notes().stream()
                        .flatMap(note -> RemedyText.linesOf(scan.table().name() + ": ", note)))
                .map(TextTable::oneLine)
                .collect(joining("\n"));
        String partitions = outcomes.stream()
                .flatMap(outcome -> outcome.found().stream())
                .filter(health ->
                        byPartition && health.hasKeys() && health.partitions().size() > 1)
                .map(HealthText::partitions)
                .collect(joining());
        return Stream.of(tables, partitions, notes)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    /** The server's error message for each table that could not be checked. */
    static String details(List<ScanResult> outcomes) {
        return outcomes.stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.failure())
                        .flatMap(failure -> failure.detail().lines().limit(1))
                        .map(line -> outcome.table().name() + ": " + line))
                .collect(joining("\n"));
    }

    private static String partitions(Health health) {
        String about = health.isEstimate() ? "≈ " : "";
        Function<Long, String> count = rows -> about + Amounts.number(rows);
        return new TextTable<>(health.partitions(), "")
                .left("PARTITION ID", Health.PartitionCounts::id)
                .right("ROWS", share -> share.counts().rows())
                .right("CURRENT", share -> count.apply(share.counts().current()))
                .right("TOMBSTONES", share -> count.apply(share.counts().tombstones()))
                .right("NEWER HERE", share -> count.apply(share.counts().waiting()))
                .right("NEWER ELSEWHERE", share -> count.apply(share.counts().stranded()))
                .text();
    }

    private static JsonObject with(Optional<RowCounts> counts, JsonObject json) {
        return json.put("keys", counts.map(RowCounts::keys))
                .put("duplicates_within_partitions", counts.map(RowCounts::waiting))
                .put("duplicates_across_partitions", counts.map(RowCounts::stranded))
                .put("cross_partition_keys", counts.map(RowCounts::crossPartitionKeys))
                .put("tombstones", counts.map(RowCounts::tombstones));
    }
}
