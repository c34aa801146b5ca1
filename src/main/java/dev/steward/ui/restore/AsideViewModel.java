package dev.steward.ui.restore;

import dev.steward.restore.AsideTable;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Feature;
import java.time.Clock;
import java.util.List;

/** The tables that restores and undos have set aside on this server. */
public final class AsideViewModel extends DialogModel {
    private final ScreenContext context;
    private final Runnable afterwards;
    private final Loadable<List<AsideTable>> all;
    private final Choice<AsideTable> tables = new Choice<>(AsideTable::uuid);

    public AsideViewModel(ScreenContext context, Runnable afterwards) {
        this.context = context;
        this.afterwards = afterwards;
        all = context.loadable();
        all.valueProperty().addListener((property, old, current) -> tables.setRows(current));
        refresh();
    }

    public Loadable<List<AsideTable>> all() {
        return all;
    }

    public Choice<AsideTable> tables() {
        return tables;
    }

    public Clock clock() {
        return context.clock();
    }

    public String denial(Feature feature) {
        return context.connection().denial(feature);
    }

    public void purge() {
        List<AsideTable> chosen = tables.selection().getValue();
        context.dialogs()
                .open(new PlanViewModel(
                        context,
                        Messages.of("aside.purgeTitle"),
                        Messages.of("aside.purgeTitle"),
                        job -> AsideTable.purge(chosen, context.connection().server(), job),
                        () -> {
                            refresh();
                            afterwards.run();
                        }));
    }

    private void refresh() {
        all.update(job -> AsideTable.all(
                context.workbench().journal().read(),
                context.connection().server().session(job)));
    }
}
