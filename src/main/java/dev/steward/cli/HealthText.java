package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.Column;
import dev.steward.journal.Note;
import dev.steward.json.JsonWriter;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** CDC tables and their health, for people and for programs. */
final class HealthText {

    private static final String NONE = "There is no ReplacingMergeTree table, and none with a CDC tool's columns.";

    private HealthText() {}

    static ObjectNode json(CdcTable table) {
        ObjectNode json = JsonWriter.object()
                .put("database", table.name().database())
                .put("table", table.name().table())
                .put("writer", table.tool().word())
                .put("mode", table.mode().word())
                .put("version_column", table.version().map(Column::name).orElse(null))
                .put("delete_column", table.deleteColumn().map(Column::name).orElse(null))
                .put("final_hides_tombstones", table.finalHidesTombstones())
                .put("rows", table.size().rows())
                .put("parts", table.size().parts())
                .put("bytes", table.size().bytes())
                .put("scan_bytes", table.size().scanned());
        json.set("key", JsonWriter.strings(table.key()));
        return json.set("notes", notes(table.notes()));
    }

    /** What is not known is null, and never 0. */
    static ObjectNode json(ScanResult outcome) {
        Optional<Health> health = outcome.found();
        ObjectNode json = put(
                        json(outcome.table()).put("rows", outcome.rows()),
                        health.filter(Health::hasKeys).map(Health::total))
                .put("checked", health.isPresent())
                .put("estimate", health.filter(Health::isEstimate).isPresent())
                .put(
                        "newest_at",
                        health.map(Health::newest).map(Instant::toString).orElse(null))
                .put(
                        "age_seconds",
                        health.flatMap(Health::age).map(Duration::toSeconds).orElse(null))
                .put("lag_ms", health.map(Health::lag).map(Duration::toMillis).orElse(null));
        json.set(
                "partitions",
                JsonWriter.array(
                        health.map(Health::partitions).orElse(List.of()),
                        share -> put(
                                JsonWriter.object()
                                        .put("id", share.id())
                                        .put("rows", share.counts().rows()),
                                health.filter(Health::hasKeys).map(any -> share.counts()))));
        return json.set("notes", notes(outcome.notes()));
    }

    static String listing(List<CdcTable> tables) {
        return new TextTable<>(tables)
                .left("TABLE", table -> table.name().toString())
                .left("WRITER", CdcTable::origin)
                .number("ROWS", table -> table.size().rows())
                .number("PARTS", table -> table.size().parts())
                .right("SIZE", table -> Amounts.bytes(table.size().bytes()))
                .left("KEY", table -> String.join(", ", table.key()))
                .orElse(NONE);
    }

    static String report(List<ScanResult> outcomes, boolean byPartition) {
        String tables = new TextTable<>(outcomes)
                .left("TABLE", outcome -> outcome.table().name().toString())
                .left("WRITER", outcome -> outcome.table().origin())
                .number("ROWS", outcome -> outcome.rows())
                .right("KEYS", outcome -> outcome.formatted(RowCounts::keys))
                .right("WAITING", outcome -> outcome.table().isUpsert() ? outcome.formatted(RowCounts::waiting) : "")
                .right(
                        "NEVER MERGE",
                        outcome -> outcome.formatted(
                                outcome.table().isUpsert() ? RowCounts::stranded : RowCounts::duplicates))
                .right("TOMBSTONES", outcome -> outcome.formatted(RowCounts::tombstones))
                .number("PARTS", outcome -> outcome.table().size().parts())
                .right(
                        "NEWEST",
                        outcome -> outcome.found()
                                .flatMap(Health::age)
                                .map(age -> Times.span(age) + " ago")
                                .orElse(""))
                .right("LAG", outcome -> outcome.found().map(Health::lagInWords).orElse(""))
                .orElse(NONE);
        String notes = outcomes.stream()
                .flatMap(outcome -> outcome.notes().stream()
                        .flatMap(note -> Stream.concat(
                                Stream.of(outcome.table().name() + ": " + note.sentences()),
                                RemedyText.choices(note.remedy()))))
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
        return new TextTable<>(health.partitions())
                .left("PARTITION ID", Health.PartitionCounts::id)
                .number("ROWS", share -> share.counts().rows())
                .right("CURRENT", share -> about + Amounts.number(share.counts().current()))
                .right(
                        "TOMBSTONES",
                        share -> about + Amounts.number(share.counts().tombstones()))
                .right(
                        "NEWER HERE",
                        share -> about + Amounts.number(share.counts().waiting()))
                .right(
                        "NEWER ELSEWHERE",
                        share -> about + Amounts.number(share.counts().stranded()))
                .orElse("");
    }

    private static ObjectNode put(ObjectNode json, Optional<RowCounts> counts) {
        return json.put("keys", counts.map(RowCounts::keys).orElse(null))
                .put(
                        "duplicates_within_partitions",
                        counts.map(RowCounts::waiting).orElse(null))
                .put(
                        "duplicates_across_partitions",
                        counts.map(RowCounts::stranded).orElse(null))
                .put(
                        "cross_partition_keys",
                        counts.map(RowCounts::crossPartitionKeys).orElse(null))
                .put("tombstones", counts.map(RowCounts::tombstones).orElse(null));
    }

    private static ArrayNode notes(List<Note> notes) {
        return JsonWriter.strings(notes.stream().map(Note::sentences).toList());
    }
}
