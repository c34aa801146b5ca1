package dev.steward.ui.plan;

import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Show;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Watch;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.plan.PlanViewModel.Phase;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.VBox;

final class PlanView {
    private final PlanViewModel model;

    @FXML
    private Label title;

    @FXML
    private Label target;

    @FXML
    private LoadingPane planning;

    @FXML
    private VBox notes;

    @FXML
    private VBox statements;

    @FXML
    private CodeView script;

    @FXML
    private VBox running;

    @FXML
    private Label activity;

    @FXML
    private ProgressBar progress;

    @FXML
    private VBox outcome;

    @FXML
    private FailurePane failure;

    @FXML
    private CheckBox acceptRisk;

    @FXML
    private Label readOnly;

    @FXML
    private Button dismiss;

    @FXML
    private Button apply;

    PlanView(PlanViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        title.textProperty().bind(model.title());
        target.setText(model.target());
        planning.follow(model.plan());
        ObservableValue<Plan> plan = model.plan().valueProperty();
        BooleanBinding reviewing = model.phaseProperty().isEqualTo(Phase.REVIEW);
        Watch.forLifeOf(
                notes,
                plan.map(Plan::notes).orElse(List.of()),
                all -> notes.getChildren()
                        .setAll(all.stream().map(PlanView::calloutOf).toList()));
        Show.when(notes, reviewing.and(Bindings.isNotEmpty(notes.getChildren())));
        script.textProperty().bind(plan.map(Plan::script).orElse(""));
        Show.when(statements, script.textProperty().isNotEmpty());

        Show.when(running, model.phaseProperty().isEqualTo(Phase.RUNNING));
        activity.textProperty().bind(model.jobProperty().flatMap(JobItem::messageProperty));
        progress.progressProperty()
                .bind(model.jobProperty().flatMap(JobItem::fractionProperty).orElse(0));
        Show.when(outcome, model.phaseProperty().isEqualTo(Phase.DONE));
        Watch.forLifeOf(
                outcome,
                model.resultProperty(),
                words -> outcome.getChildren().setAll(new Callout(words, Tone.SUCCESS)));
        failure.failureProperty().bind(model.failureProperty());

        BooleanBinding offered = reviewing.and(script.textProperty().isNotEmpty());
        Show.when(readOnly, model.isReadOnly());
        Show.when(acceptRisk, model.risky().and(offered));
        acceptRisk.selectedProperty().bindBidirectional(model.riskAcceptedProperty());
        dismiss.textProperty()
                .bind(Bindings.when(offered.or(running.visibleProperty()))
                        .then("Cancel")
                        .otherwise("Close"));
        dismiss.setOnAction(event -> model.dismiss());
        apply.setText(model.verb());
        Show.when(apply, offered);
        apply.disableProperty().bind(model.applicable().not());
        apply.setOnAction(event -> model.apply());
    }

    private static Node calloutOf(Note note) {
        return new Callout(
                note.text(),
                switch (note.level()) {
                    case INFO -> Tone.NEUTRAL;
                    case WARNING -> Tone.WARNING;
                    case RISK -> Tone.DANGER;
                });
    }
}
