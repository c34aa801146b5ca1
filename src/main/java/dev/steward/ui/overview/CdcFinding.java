package dev.steward.ui.overview;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.Tally;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.ui.ingest.CdcRow;
import dev.steward.ui.ingest.Checks;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.overview.Finding.Link;
import dev.steward.ui.screen.Page;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import javafx.beans.value.ObservableValue;

/** Which tables have duplicates, by the checks that the user has asked for. */
record CdcFinding(IngestViewModel ingest, Consumer<Page> navigate) {

    private static final int MOST_LINKS = 3;

    ObservableValue<Finding> finding() {
        Checks checks = ingest.checks();
        return Finding.of(checks.tables(), "", tables -> findingOn(checks.rows().getValue()), checks.rows());
    }

    private Finding findingOn(List<CdcRow> rows) {
        if (rows.isEmpty()) {
            return new Finding(
                    "No CDC tables",
                    "No table here is a ReplacingMergeTree, or has a CDC tool's columns.",
                    Level.UNKNOWN);
        }
        List<Health> found =
                rows.stream().flatMap(row -> row.outcome().found().stream()).toList();
        if (ingest.checks().busy().getValue()) {
            return new Finding(
                    "Checking…", found.size() + " of " + Amounts.count(rows.size(), "table") + " done.", Level.UNKNOWN);
        }
        List<CdcRow> open =
                rows.stream().filter(row -> row.outcome().health() == null).toList();
        List<Health> duplicated = found.stream()
                .filter(Health::hasDuplicates)
                .sorted(Comparator.comparingLong(health -> -health.total().duplicates()))
                .toList();
        var links = new ArrayList<>(duplicated.stream()
                .limit(MOST_LINKS)
                .map(health -> linkTo(health.table().name()))
                .toList());
        if (!open.isEmpty()) {
            links.add(new Link("Check for duplicates", () -> ingest.checks().start(open)));
        }
        String rest = open.isEmpty()
                ? ""
                : " " + Amounts.count(open.size(), "table") + " not checked: " + Checks.costOf(open) + " to read.";
        if (duplicated.isEmpty()) {
            return open.isEmpty()
                    ? new Finding("No duplicates", "In the upsert tables, each key has one row.", Level.FINE)
                    : new Finding(Amounts.count(rows.size(), "CDC table"), rest.strip(), Level.UNKNOWN, links);
        }
        Function<ToLongFunction<Tally>, String> sum =
                count -> (duplicated.stream().anyMatch(Health::isEstimate) ? "≈ " : "")
                        + Amounts.number(duplicated.stream()
                                .map(Health::total)
                                .mapToLong(count)
                                .sum());
        return new Finding(
                "Duplicates in " + Amounts.count(duplicated.size(), "table"),
                "Rows awaiting a merge: " + sum.apply(Tally::waiting) + ". Across partitions, for good: "
                        + sum.apply(Tally::stranded) + "." + rest,
                Level.NOTABLE,
                links);
    }

    private Link linkTo(TableName name) {
        return new Link(name.toString(), () -> {
            navigate.accept(Page.INGEST);
            ingest.reveal(name);
        });
    }
}
