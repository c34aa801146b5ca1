package dev.steward.ui.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ClusterChoice;
import dev.steward.journal.Plan;
import dev.steward.restore.recovery.AsidePlans;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The tables that restores and undos have set aside on this server, or on the nodes of a cluster. */
public final class AsideViewModel extends ConnectedDialog {
    /** The name of the node is empty for the connected server. */
    public record Row(AsideTable table, String node) {}

    final ClusterForm cluster;
    final Loadable<List<Row>> all = loadable();
    final SelectableRows<Row> tables =
            new SelectableRows<>(row -> List.of(row.table().name(), row.node()));

    private final PlanReviews reviews;
    private final Runnable afterwards;

    public AsideViewModel(PlanReviews reviews, Runnable afterwards) {
        super(reviews.context());
        this.reviews = reviews;
        this.afterwards = afterwards;
        cluster = new ClusterForm(context, ClusterForm.Typed.NOTHING);
        cluster.nameProperty().addListener((property, old, current) -> refresh());
        all.onChange(tables::setRows);
        refresh();
    }

    public void openSelected() {
        review(
                Messages.of("aside.openTitle"),
                (plans, chosen) -> plans.open(chosen.get(0)),
                plan -> Command.of("aside open").ifRisky("--accept-loss", plan));
    }

    public void closeSelected() {
        review(
                Messages.of("aside.closeTitle"),
                (plans, chosen) -> plans.close(chosen.get(0)),
                plan -> Command.of("aside close"));
    }

    public void purge() {
        ClusterForm.Typed nodes = cluster.typed();
        review(
                Messages.of("aside.purgeTitle"),
                (plans, chosen) -> Optional.ofNullable(nodes.choice())
                        .map(whole -> plans.purge(
                                chosen.stream().map(AsideTable::name).collect(toSet()), whole))
                        .orElseGet(() -> plans.purge(chosen)),
                plan -> BackupCommands.onEachNode(Command.of("aside purge"), nodes.choice())
                        .ifRisky("--accept-loss", plan));
    }

    /** What would be lost or exposed is a risk in the plan, which the user must tick. */
    private void review(
            String verb, BiFunction<AsidePlans, List<AsideTable>, Plan> planner, Function<Plan, Command> command) {
        List<AsideTable> chosen =
                tables.selection().getValue().stream().map(Row::table).toList();
        reviews.open(
                verb,
                job -> planner.apply(new AsidePlans(reviews.journal().read(), true, context.server(), job), chosen),
                plan -> command.apply(plan)
                        .arguments(
                                chosen.stream().map(AsideTable::name).distinct().toList()),
                () -> {
                    refresh();
                    afterwards.run();
                });
    }

    public void refresh() {
        ClusterForm.Typed nodes = cluster.typed();
        all.update(job -> {
            ClusterChoice whole = nodes.choice();
            return AsideTable.byNode(reviews.journal().read(), whole, context.server(), job).entrySet().stream()
                    .flatMap(node -> node.getValue().stream()
                            .map(table -> new Row(
                                    table, whole == null ? "" : node.getKey().name())))
                    .toList();
        });
    }
}
