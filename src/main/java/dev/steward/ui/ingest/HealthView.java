package dev.steward.ui.ingest;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

final class HealthView extends View<HealthViewModel> {
    @FXML
    private ScrollPane page;

    @FXML
    private Label name;

    @FXML
    private Label definition;

    @FXML
    private Label checkedAt;

    @FXML
    private Button recheck;

    @FXML
    private Button merge;

    @FXML
    private Button createView;

    @FXML
    private Button readFinal;

    @FXML
    private HBox figures;

    @FXML
    private VBox merged;

    @FXML
    private VBox notes;

    @FXML
    private FailurePane failure;

    @FXML
    private VBox unchecked;

    @FXML
    private Label cost;

    @FXML
    private Button check;

    @FXML
    private HBox checking;

    @FXML
    private ProgressBar progress;

    @FXML
    private Label pace;

    @FXML
    private Button cancel;

    @FXML
    private TabPane tabs;

    @FXML
    private Tab keysTab;

    @FXML
    private PartitionChart chart;

    @Override
    protected void bindControls() {
        page.getContent().visibleProperty().bind(model.row.map(any -> true).orElse(false));
        bind(name, model.row.map(row -> row.name().toString()));
        bind(definition, model.definition());
        Tooltips.whenClipped(definition);
        bind(checkedAt, model.checkedAt());
        Controls.fill(figures, model.metrics(), HealthView::tileOf);
        Controls.hold(
                merged,
                model.merged().map(words -> words.isEmpty() ? null : words),
                words -> new Callout(words, Tone.SUCCESS));
        Controls.fill(notes, model.notes(), Callout::of);
        bind(failure, model.row.map(row -> row.outcome().failure()));
        Visibility.when(
                tabs,
                model.health()
                        .map(health -> health.hasKeys() && !health.partitions().isEmpty()));
        chart.follow(
                model.partitions,
                model.health().map(health -> health.table().isUpsert()).orElse(true));
        keysTab.setContent(Views.of(model.keys));
        model.keys.wanted.bind(keysTab.selectedProperty());
        bindChecking();
        bindRemedies();
    }

    private void bindChecking() {
        BooleanExpression idle = BooleanExpression.booleanExpression(
                model.row.map(row -> row.phase() == CdcRow.Phase.IDLE).orElse(true));
        Visibility.when(unchecked, model.health().isNull().and(idle));
        bind(cost, model.cost());
        onAction(check, model::check);
        Visibility.when(recheck, model.health().isNotNull());
        onAction(recheck, idle, model::check);
        Visibility.when(checking, idle.not());
        progress.progressProperty()
                .bind(model.job().flatMap(JobItem::fractionProperty).orElse(0));
        bind(
                pace,
                model.job()
                        .flatMap(JobItem::figuresProperty)
                        .map(figures -> figures.isEmpty() ? Messages.of("health.checking") : figures)
                        .orElse(Messages.of("health.waitingForItsTurn")));
        onAction(cancel, model::cancel);
    }

    private void bindRemedies() {
        ObservableValue<Boolean> upsert =
                model.row.map(row -> row.table().isUpsert()).orElse(false);
        Visibility.when(merge, upsert);

        bind(
                merge,
                model.partitions
                        .selection()
                        .map(chosen -> chosen.isEmpty()
                                ? Messages.of("health.mergeNow")
                                : Messages.of("health.merge", Messages.count("noun.partition", chosen.size()))));
        onAction(merge, model.mergeable(), model::merge);
        NotGranted.because(model.denial(Feature.MERGE), merge);
        onAction(createView, model::createView);
        Visibility.when(readFinal, upsert);
        onAction(readFinal, model::readFinal);
    }

    private static Node tileOf(HealthMetric metric) {
        var tile = Controls.styled(
                new VBox(
                        Controls.styled(new Label(metric.caption()), "caption"),
                        Controls.styled(
                                new Label(metric.value()), metric.value().length() > 10 ? "heading" : "headline"),
                        Controls.styled(new Label(metric.remark()), "small-print")),
                "panel",
                "tile");
        tile.setPrefWidth(100);
        HBox.setHgrow(tile, Priority.ALWAYS);
        Tooltips.onHover(tile, metric.hint());
        return tile;
    }
}
