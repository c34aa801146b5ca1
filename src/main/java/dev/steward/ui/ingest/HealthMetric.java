package dev.steward.ui.ingest;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.table.CdcTable;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.model.Messages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One of the numbers above a table's chart. */
public record HealthMetric(String caption, String value, String remark, String hint) {

    static List<HealthMetric> of(Health health) {
        CdcTable table = health.table();
        var metrics = new ArrayList<>(List.of(new HealthMetric(
                Messages.of("figure.storedRows"),
                Amounts.number(health.total().rows()),
                health.hasKeys()
                        ? Messages.of("figure.keys", health.formatted(RowCounts::keys))
                        : Messages.of("figure.noKey"),
                Messages.of(
                        "figure.inAnd",
                        Messages.count("noun.part", table.size().parts()),
                        Messages.count("noun.partition", health.partitions().size())))));
        if (health.hasKeys() && table.isUpsert()) {
            metrics.add(new HealthMetric(
                    Messages.of("figure.awaitMerge"),
                    health.formatted(RowCounts::waiting),
                    Messages.of(
                            "figure.in",
                            Messages.count("noun.part", table.size().parts())),
                    Messages.of("figure.rowsWithNewerVersion")));
            metrics.add(new HealthMetric(
                    Messages.of("figure.neverMerge"),
                    health.formatted(RowCounts::stranded),
                    Messages.of("figure.acrossPartitions"),
                    Messages.of("figure.rowsWhoseNewerVersion")));
        } else if (health.hasKeys()) {
            metrics.add(new HealthMetric(
                    Messages.of("figure.olderRows"),
                    health.formatted(RowCounts::duplicates),
                    Messages.of("figure.historyAndRepeats"),
                    Messages.of("figure.rowsWithNewerVersionAppend")));
        }
        if (health.hasKeys()) {
            metrics.add(new HealthMetric(
                    Messages.of("figure.tombstones"),
                    health.formatted(RowCounts::tombstones),
                    table.deleteColumn().isEmpty()
                            ? Messages.of("figure.noDeleteColumn")
                            : table.finalHidesTombstones()
                                    ? Messages.of("figure.finalHidesThem")
                                    : table.isUpsert()
                                            ? Messages.of("figure.finalShowsThem")
                                            : Messages.of("figure.shownToReaders"),
                    Messages.of("figure.keysWhoseNewestVersion")));
        }
        Instant newest = health.newest();
        metrics.add(
                newest == null
                        ? new HealthMetric(
                                Messages.of("figure.newestRow"),
                                Messages.of("figure.unknown"),
                                Messages.of("figure.noTimeColumn"),
                                Messages.of("figure.tableHasNoWriter"))
                        : new HealthMetric(
                                Messages.of("figure.newestRow"),
                                Times.relative(newest, health.checkedAt()),
                                health.lag() == null
                                        ? Messages.of("figure.lagNotRecorded")
                                        : Messages.of("figure.pipelineLag", health.lagInWords()),
                                Messages.of("figure.quietSourceLooksStale", Times.exact(newest))));
        return metrics;
    }
}
