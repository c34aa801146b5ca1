package dev.steward.ui.overview;

import dev.steward.clickhouse.Server;
import dev.steward.job.Work;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.restore.DroppedTable;
import dev.steward.restore.Unfinished;
import dev.steward.text.Times;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Feature;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;

/** What cannot wait: tables that can still be undropped, and restores that were left halfway. */
public final class Emergencies {
    private static final int MOST_SHOWN = 4;

    /** Something to act on, with the ways to do so by their names. */
    public record Alert(String text, Map<String, Runnable> remedies) {}

    private final ScreenContext context;
    private final Loadable<List<Alert>> alerts;

    Emergencies(ScreenContext context) {
        this.context = context;
        alerts = context.loadable();
    }

    public ObservableValue<List<Alert>> alerts() {
        return alerts.valueProperty().orElse(List.of());
    }

    void refresh() {
        Server server = context.connection().server();
        alerts.update(job -> Stream.concat(
                        Unfinished.entries(context.workbench().journal(), server.id()).stream()
                                .limit(MOST_SHOWN)
                                .map(this::alertOn),
                        DroppedTable.all(server.session(job)).stream()
                                .limit(MOST_SHOWN)
                                .map(this::alertOn))
                .toList());
    }

    private Alert alertOn(DroppedTable table) {
        String denial = context.connection().denial(Feature.UNDROP);
        return new Alert(
                Messages.of("emergencies.wasDroppedServerCan", table.name(), Times.span(table.timeLeft()), denial)
                        .strip(),
                !denial.isEmpty()
                        ? Map.of()
                        : Map.of(
                                Messages.of("emergencies.undrop"),
                                () -> review(
                                        Messages.of("emergencies.undropTitle"),
                                        job -> DroppedTable.plan(
                                                table.name(),
                                                context.connection().server(),
                                                job))));
    }

    private Alert alertOn(JournalEntry entry) {
        var remedies = new LinkedHashMap<String, Runnable>();
        remedies.put(
                Messages.of("emergencies.finish"),
                () -> review(
                        Messages.of("emergencies.finishTitle"),
                        job -> Unfinished.finish(entry, context.connection().server(), job)));
        remedies.put(
                Messages.of("emergencies.rollBack"),
                () -> context.dialogs().open(PlanViewModel.undoing(context, entry, this::refresh)));
        return new Alert(
                Messages.of("emergencies.thisWasLeftHalfway", entry.title(), entry.message())
                        .strip(),
                remedies);
    }

    private void review(String verb, Work<Plan> planner) {
        context.dialogs().open(new PlanViewModel(context, verb, verb, planner, this::refresh));
    }
}
