package dev.steward.ui.ingest;

import dev.steward.failure.Action;
import dev.steward.ingest.remedy.CurrentRows;
import dev.steward.ingest.table.CdcTable;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.ui.command.Command;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ConnectedDialog;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Asks for the name of a view of current rows, and for an append table's key. */
public final class CurrentRowsViewModel extends ConnectedDialog {
    public enum Input {
        KEY,
        CLUSTER
    }

    final CdcTable table;
    final StringProperty name;
    final StringProperty key = new SimpleStringProperty("");
    final StringProperty cluster = new SimpleStringProperty("");
    final FocusRequest<Input> focus = new FocusRequest<>();

    private final PlanReviews reviews;
    private final Runnable afterwards;

    CurrentRowsViewModel(PlanReviews reviews, CdcTable table, Runnable afterwards) {
        super(reviews.context());
        this.reviews = reviews;
        this.table = table;
        this.afterwards = afterwards;
        name = new SimpleStringProperty(
                CurrentRows.Request.usualName(table.name()).toString());
    }

    public boolean asksForKey() {
        return !table.isUpsert();
    }

    public boolean asksForCluster() {
        return table.engine().family() == TableEngine.Family.REPLICATED;
    }

    /** The review shows any mistake in the form, which stays open beneath it. */
    public void review() {
        String view = name.get();
        String columns = key.get();
        var where = new OnCluster(cluster.get().strip());
        PlanViewModel review = reviews.open(
                Messages.of("currentRows.createViewOfCurrent"),
                Messages.of("common.create"),
                job -> CurrentRows.plan(
                        table.name(),
                        new CurrentRows.Request(TableName.parse(view), NameList.in(columns), where),
                        context.server(),
                        job),
                plan -> Command.of("ingest view", table.name())
                        .option("--as", TableName.parse(view))
                        .each("--key", NameList.in(columns))
                        .option("--on-cluster", where),
                afterwards);
        review.offer(RemedyOffers.NONE
                        .on(Action.SOURCE_KEY, asksForKey(), () -> focus.send(Input.KEY))
                        .on(Action.ON_CLUSTER, asksForCluster(), () -> focus.send(Input.CLUSTER)))
                .afterSuccess(this::close);
    }
}
