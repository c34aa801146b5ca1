package dev.steward.ui.overview;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.ui.ingest.CdcChecks;
import dev.steward.ui.ingest.CdcRow;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.model.Messages;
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
        CdcChecks checks = ingest.checks();
        return Finding.of(checks.tables(), tables -> findingOn(checks.rows().getValue()), checks.rows());
    }

    private Finding findingOn(List<CdcRow> rows) {
        if (rows.isEmpty()) {
            return new Finding(
                    Messages.of("cdcFinding.noCdcTables"), Messages.of("cdcFinding.noTableHereIs"), Level.UNKNOWN);
        }
        List<Health> found =
                rows.stream().flatMap(row -> row.outcome().found().stream()).toList();
        if (ingest.checks().busy().getValue()) {
            return new Finding(
                    Messages.of("cdcFinding.checking"),
                    Messages.of("cdcFinding.ofDone", found.size(), Messages.count("noun.table", rows.size())),
                    Level.UNKNOWN);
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
            links.add(new Link(
                    Messages.of("cdcFinding.checkForDuplicates"),
                    () -> ingest.checks().start(open)));
        }
        String rest = open.isEmpty()
                ? ""
                : Messages.of(
                        "cdcFinding.notCheckedToRead",
                        Messages.count("noun.table", open.size()),
                        CdcChecks.costOf(open));
        if (duplicated.isEmpty()) {
            if (!open.isEmpty()) {
                return new Finding(Messages.count("noun.cdcTable", rows.size()), rest, Level.UNKNOWN, links);
            }
            return found.stream().anyMatch(Health::isEstimate)
                    ? new Finding(
                            Messages.of("cdcFinding.noneInTheSample"),
                            Messages.of("cdcFinding.onlyASample"),
                            Level.FINE)
                    : new Finding(
                            Messages.of("cdcFinding.noDuplicates"),
                            Messages.of("cdcFinding.inUpsertTablesEach"),
                            Level.FINE);
        }
        Function<ToLongFunction<RowCounts>, String> sum =
                count -> (duplicated.stream().anyMatch(Health::isEstimate) ? "≈ " : "")
                        + Amounts.number(duplicated.stream()
                                .map(Health::total)
                                .mapToLong(count)
                                .sum());
        return new Finding(
                Messages.of("cdcFinding.duplicatesIn", Messages.count("noun.table", duplicated.size())),
                Messages.of(
                                "cdcFinding.rowsAwaitingMergeAcross",
                                sum.apply(RowCounts::waiting),
                                sum.apply(RowCounts::stranded),
                                rest)
                        .strip(),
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
