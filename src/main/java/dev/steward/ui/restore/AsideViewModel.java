package dev.steward.ui.restore;

import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.restore.recovery.AsidePlans;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Feature;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;

/** The tables that restores and undos have set aside on this server. */
public final class AsideViewModel extends DialogModel {
    private final ScreenContext context;
    private final PlanReviews reviews;
    private final Journal journal;
    private final Runnable afterwards;
    private final Loadable<List<AsideTable>> all;
    private final SelectableRows<AsideTable> tables = new SelectableRows<>(AsideTable::name);

    public AsideViewModel(ScreenContext context, PlanReviews reviews, Journal journal, Runnable afterwards) {
        this.context = context;
        this.reviews = reviews;
        this.journal = journal;
        this.afterwards = afterwards;
        all = context.loadable();
        all.valueProperty().addListener((property, old, current) -> tables.setRows(current));
        refresh();
    }

    public Loadable<List<AsideTable>> all() {
        return all;
    }

    public SelectableRows<AsideTable> tables() {
        return tables;
    }

    public Clock clock() {
        return context.clock();
    }

    public String denial(Feature feature) {
        return context.connection().denial(feature);
    }

    public void openSelected() {
        review(Messages.of("aside.openTitle"), (plans, chosen) -> plans.open(chosen.get(0)));
    }

    public void closeSelected() {
        review(Messages.of("aside.closeTitle"), (plans, chosen) -> plans.close(chosen.get(0)));
    }

    public void purge() {
        review(Messages.of("aside.purgeTitle"), AsidePlans::purge);
    }

    /** What would be lost or exposed is a risk in the plan, which the user must tick. */
    private void review(String verb, BiFunction<AsidePlans, List<AsideTable>, Plan> planner) {
        List<AsideTable> chosen = tables.selection().getValue();
        reviews.open(
                verb,
                verb,
                job -> planner.apply(
                        new AsidePlans(
                                journal.read(), true, context.connection().server(), job),
                        chosen),
                () -> {
                    refresh();
                    afterwards.run();
                });
    }

    private void refresh() {
        all.update(job ->
                AsideTable.all(journal.read(), context.connection().server().session(job)));
    }
}
