package dev.steward.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.repair.ColumnMatch;
import dev.steward.repair.RowCounts;
import dev.steward.repair.RowDiff;
import dev.steward.repair.RowSamples;
import dev.steward.repair.Verdict;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A comparison of rows, as JSON and as text. */
final class RowDiffText {
    private RowDiffText() {}

    static ObjectNode json(RowDiff diff, List<RowDiff.PartitionCounts> partitions) {
        ColumnMatch columns = diff.columns();
        ObjectNode renamed = JsonWriter.object();
        columns.earlierNames().forEach((now, then) -> {
            if (!now.equals(then)) {
                renamed.put(then, now);
            }
        });
        return with(RowDiff.totalOf(partitions), JsonWriter.object())
                .<ObjectNode>set("key", JsonWriter.strings(diff.key()))
                .<ObjectNode>set(
                        "columns",
                        JsonWriter.object()
                                .<ObjectNode>set("added", JsonWriter.strings(columns.added()))
                                .<ObjectNode>set("dropped", JsonWriter.strings(columns.dropped()))
                                .<ObjectNode>set("retyped", JsonWriter.strings(columns.retyped()))
                                .set("renamed", renamed))
                .set(
                        "partitions",
                        JsonWriter.array(
                                partitions,
                                partition -> with(
                                        partition.counts(),
                                        JsonWriter.object()
                                                .put("partition", partition.id())
                                                .put("value", partition.label()))));
    }

    static String text(RowDiff diff, List<RowDiff.PartitionCounts> partitions, int samples, Job job) {
        RowCounts total = RowDiff.totalOf(partitions);
        List<Verdict> found = Stream.of(Verdict.values())
                .filter(verdict -> total.of(verdict) > 0)
                .toList();
        var sections = new ArrayList<>(diff.columns().inWords());
        if (!found.isEmpty()) {
            var table = new TextTable<>(partitions.stream()
                    .filter(partition -> !partition.counts().differing().isEmpty())
                    .toList());
            table.left("PARTITION", RowDiff.PartitionCounts::id);
            found.forEach(verdict -> table.right(
                    verdict.name(),
                    partition -> Amounts.number(partition.counts().of(verdict))));
            table.right("SAME", partition -> Amounts.number(partition.counts().same()));
            sections.add(table.orElse(""));
            sections.add(samplesOf(diff.samples(), found, samples, job));
        }
        sections.add("Rows of " + diff.request().table() + ": " + total.inWords() + ".");
        return String.join("\n\n", sections);
    }

    /** A star marks each value that differs. */
    private static String samplesOf(RowSamples rows, List<Verdict> verdicts, int limit, Job job) {
        record Line(RowSamples.Sample sample, String side, List<String> values) {}
        var table = new TextTable<>(verdicts.stream()
                .flatMap(verdict -> rows.of(verdict, limit, job).stream())
                .flatMap(sample -> Stream.of(
                        new Line(sample, "backup", sample.earlier()), new Line(sample, "live", sample.live())))
                .filter(line -> !line.values.isEmpty())
                .toList());
        table.left("SAMPLE", line -> line.sample.verdict().word()).left("SIDE", Line::side);
        IntStream.range(0, rows.columns().size())
                .forEach(at -> table.left(
                        rows.columns().get(at),
                        line -> StringUtils.abbreviate(line.values.get(at), 40)
                                + (line.sample.differingColumns().contains(at) ? " *" : "")));
        return table.orElse("");
    }

    /** A newer version is a changed row too. */
    private static ObjectNode with(RowCounts counts, ObjectNode json) {
        Stream.of(Verdict.values()).forEach(verdict -> json.put(verdict.word(), counts.of(verdict)));
        return json.put("changed", counts.of(Verdict.CHANGED) + counts.of(Verdict.NEWER))
                .put("same", counts.same());
    }
}
