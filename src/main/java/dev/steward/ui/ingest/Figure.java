package dev.steward.ui.ingest;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.Tally;
import dev.steward.ingest.table.CdcTable;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One of the numbers above a table's chart. */
public record Figure(String caption, String value, String remark, String hint) {

    static List<Figure> of(Health health) {
        CdcTable table = health.table();
        var figures = new ArrayList<>(List.of(new Figure(
                "Stored rows",
                Amounts.number(health.total().rows()),
                health.hasKeys() ? health.figure(Tally::keys) + " keys" : "no key",
                "In " + Amounts.count(table.size().parts(), "part") + " and "
                        + Amounts.count(health.partitions().size(), "partition"))));
        if (health.hasKeys() && table.isUpsert()) {
            figures.add(new Figure(
                    "Await a merge",
                    health.figure(Tally::waiting),
                    "in " + Amounts.count(table.size().parts(), "part"),
                    "Rows with a newer version in their own partition"));
            figures.add(new Figure(
                    "Never merge",
                    health.figure(Tally::stranded),
                    "across partitions",
                    "Rows whose newer version is in another partition"));
        } else if (health.hasKeys()) {
            figures.add(new Figure(
                    "Older rows",
                    health.figure(Tally::duplicates),
                    "history and repeats",
                    "Rows with a newer version. An append table keeps them."));
        }
        if (health.hasKeys()) {
            figures.add(new Figure(
                    "Tombstones",
                    health.figure(Tally::tombstones),
                    table.deleteMark().isEmpty()
                            ? "no delete column"
                            : table.finalHidesTombstones()
                                    ? "FINAL hides them"
                                    : table.isUpsert() ? "FINAL shows them" : "shown to readers",
                    "Keys whose newest version is a delete"));
        }
        Instant newest = health.newest();
        figures.add(
                newest == null
                        ? new Figure(
                                "Newest row",
                                "Unknown",
                                "no time column",
                                "The table has no writer's column with a time")
                        : new Figure(
                                "Newest row",
                                Times.relative(newest, health.checkedAt()),
                                health.lag() == null ? "lag not recorded" : "pipeline lag " + health.lagInWords(),
                                Times.exact(newest) + ". A quiet source looks stale too."));
        return figures;
    }
}
