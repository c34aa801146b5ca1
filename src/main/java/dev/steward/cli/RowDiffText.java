package dev.steward.cli;

import dev.steward.job.Job;
import dev.steward.repair.ColumnMatch;
import dev.steward.repair.RowCounts;
import dev.steward.repair.RowDiff;
import dev.steward.repair.RowSamples;
import dev.steward.repair.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A comparison of rows, as JSON and as text. */
final class RowDiffText {
    private RowDiffText() {}

    static JsonObject json(RowDiff diff, List<RowDiff.PartitionCounts> partitions) {
        ColumnMatch columns = diff.columns();
        var renamed = new JsonObject();
        columns.earlierNames().forEach((now, then) -> {
            if (!now.equals(then)) {
                renamed.put(then, now);
            }
        });
        JsonObject changes = JsonObject.of("added", columns.added())
                .put("dropped", columns.dropped())
                .put("retyped", columns.retyped())
                .put("renamed", renamed);
        Function<RowDiff.PartitionCounts, JsonObject> each = partition -> with(
                partition.counts(), JsonObject.of("partition", partition.id()).put("value", partition.label()));
        return with(RowDiff.totalOf(partitions), new JsonObject())
                .put("key", diff.key())
                .put("columns", changes)
                .putEach("partitions", partitions, each);
    }

    static String text(RowDiff diff, List<RowDiff.PartitionCounts> partitions, int samples, Job job) {
        RowCounts total = RowDiff.totalOf(partitions);
        List<Verdict> found = Stream.of(Verdict.values())
                .filter(verdict -> total.of(verdict) > 0)
                .toList();
        var sections = new ArrayList<>(diff.columns().inWords());
        if (!found.isEmpty()) {
            List<RowDiff.PartitionCounts> differing = partitions.stream()
                    .filter(partition -> !partition.counts().differing().isEmpty())
                    .toList();
            var table = new TextTable<>(differing, "").left("PARTITION", RowDiff.PartitionCounts::id);
            if (differing.stream()
                    .anyMatch(each -> !List.of("", "tuple()", each.id()).contains(each.label()))) {
                table.left("VALUE", RowDiff.PartitionCounts::label);
            }
            found.forEach(
                    verdict -> table.right(verdict.name(), each -> each.counts().of(verdict)));
            sections.add(table.right("SAME", each -> each.counts().same()).text());
            sections.add(samplesOf(diff.samples(), found, samples, job));
        }
        sections.add("Rows of " + diff.request().table() + ": " + total.inWords() + ".");
        return String.join("\n\n", sections);
    }

    /** A star marks each value that differs. */
    private static String samplesOf(RowSamples rows, List<Verdict> verdicts, int limit, Job job) {
        record Line(RowSamples.Sample sample, String side, List<String> values) {}
        List<Line> lines = verdicts.stream()
                .flatMap(verdict -> rows.of(verdict, limit, job).stream())
                .flatMap(sample -> Stream.of(
                        new Line(sample, "backup", sample.earlier()), new Line(sample, "live", sample.live())))
                .filter(line -> !line.values.isEmpty())
                .toList();
        var table = new TextTable<>(lines, "")
                .left("SAMPLE", line -> line.sample.verdict().word())
                .left("SIDE", Line::side);
        IntStream.range(0, rows.columns().size())
                .forEach(at -> table.left(
                        rows.columns().get(at),
                        line -> StringUtils.abbreviate(line.values.get(at), 40)
                                + (line.sample.differingColumns().contains(at) ? " *" : "")));
        return table.text();
    }

    /** A newer version is a changed row too. */
    private static JsonObject with(RowCounts counts, JsonObject json) {
        Stream.of(Verdict.values()).forEach(verdict -> json.put(verdict.word(), counts.of(verdict)));
        return json.put("changed", counts.of(Verdict.CHANGED) + counts.of(Verdict.NEWER))
                .put("same", counts.same());
    }
}
