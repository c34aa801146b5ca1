package dev.steward.ui.overview;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Work;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.restore.DroppedTable;
import dev.steward.restore.Undrop;
import dev.steward.restore.UnfinishedWork;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Feature;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;

/** What cannot wait: tables that can still be undropped, and restores that were left halfway. */
public final class Emergencies {
    private static final int MOST_SHOWN = 4;
    private static final int MOST_NAMED = 12;

    /** Something to act on, with the ways to do so by their names. */
    public record Alert(String text, Map<String, Runnable> remedies) {}

    private final ScreenContext context;
    private final PlanReviews reviews;
    private final Journal journal;
    private final Loadable<List<Alert>> alerts;

    public Emergencies(ScreenContext context, PlanReviews reviews, Journal journal) {
        this.context = context;
        this.reviews = reviews;
        this.journal = journal;
        alerts = context.loadable();
    }

    public ObservableValue<List<Alert>> alerts() {
        return alerts.valueProperty().orElse(List.of());
    }

    void refresh() {
        Server server = context.connection().server();
        alerts.update(job -> Stream.concat(
                        UnfinishedWork.entries(journal, server.id()).stream()
                                .limit(MOST_SHOWN)
                                .map(this::alertOn),
                        alertsOnDropped(server.session(job)))
                .toList());
    }

    /** A database that is gone, or that has lost many tables, gets one alert and one plan. */
    private Stream<Alert> alertsOnDropped(Session session) {
        List<DroppedTable> all = DroppedTable.all(session);
        Set<String> gone = Undrop.droppedDatabases(all, session);
        return all.stream()
                .collect(groupingBy(table -> table.name().database(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(database -> gone.contains(database.getKey())
                                || database.getValue().size() > MOST_SHOWN
                        ? Stream.of(alertOn(database.getKey(), gone.contains(database.getKey()), database.getValue()))
                        : database.getValue().stream().map(this::alertOn));
    }

    private Alert alertOn(String database, boolean gone, List<DroppedTable> tables) {
        List<String> names = tables.stream()
                .map(table -> table.name().table())
                .distinct()
                .sorted()
                .toList();
        String count = Amounts.count(names.size(), Messages.of("noun.table"));
        String time = Times.span(tables.get(tables.size() - 1).timeLeft());
        String listed = names.size() > MOST_NAMED ? Amounts.some(names) : String.join(", ", names);
        String denial = context.connection().denial(Feature.UNDROP);
        return undropping(
                gone
                        ? Messages.of("emergencies.databaseWasDropped", database, count, time, listed, denial)
                        : Messages.of("emergencies.tablesWereDropped", database, count, time, listed, denial),
                Messages.of("emergencies.undropAll"),
                job -> Undrop.database(database, context.connection().server(), job));
    }

    private Alert alertOn(DroppedTable table) {
        return undropping(
                Messages.of(
                        "emergencies.wasDroppedServerCan",
                        table.name(),
                        Times.span(table.timeLeft()),
                        context.connection().denial(Feature.UNDROP)),
                Messages.of("emergencies.undrop"),
                job -> Undrop.table(table.name(), context.connection().server(), job));
    }

    private Alert undropping(String text, String button, Work<Plan> planner) {
        return new Alert(
                text.strip(),
                context.connection().denial(Feature.UNDROP).isEmpty()
                        ? Map.of(button, () -> review(Messages.of("emergencies.undropTitle"), planner))
                        : Map.of());
    }

    private Alert alertOn(JournalEntry entry) {
        var remedies = new LinkedHashMap<String, Runnable>();
        remedies.put(
                Messages.of("emergencies.finish"),
                () -> review(
                        Messages.of("emergencies.finishTitle"),
                        job -> UnfinishedWork.finish(
                                entry, journal, context.connection().server(), job)));
        remedies.put(Messages.of("emergencies.rollBack"), () -> reviews.undo(entry, this::refresh));
        return new Alert(
                Messages.of("emergencies.thisWasLeftHalfway", entry.title(), entry.message())
                        .strip(),
                remedies);
    }

    private void review(String verb, Work<Plan> planner) {
        reviews.open(verb, verb, planner, this::refresh);
    }
}
