package dev.steward.ui.plan;

import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.FittedScroll;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanViewModel.Phase;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TextField;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

final class PlanView extends View<PlanViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label target;

    @FXML
    private LoadingPane planning;

    @FXML
    private FittedScroll notesScroll;

    @FXML
    private VBox notes;

    @FXML
    private StackPane content;

    @FXML
    private VBox running;

    @FXML
    private Label activity;

    @FXML
    private Label figures;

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
    private Label typePrompt;

    @FXML
    private TextField typed;

    @FXML
    private Button undo;

    @FXML
    private Button dismiss;

    @FXML
    private Button apply;

    @Override
    protected void bindControls() {
        bind(title, model.title());
        target.setText(model.target());
        planning.offer(model::offers);
        planning.follow(model.plan());
        ObservableValue<Plan> plan = model.plan().valueProperty();
        BooleanBinding reviewing = model.phaseProperty().isEqualTo(Phase.REVIEW);
        // The plan's notes give way to the next steps once it runs.
        Controls.fill(
                notes,
                reviewing.flatMap(
                        open -> open ? model.notes() : model.nextStepsProperty().map(PlanViewModel.NextSteps::notes)),
                this::calloutOf);
        Visibility.when(notesScroll, notes.visibleProperty());
        // The notes scroll, so that the changes and the buttons always have room.
        notesScroll.tallestProperty().bind(planning.heightProperty().multiply(0.6));
        content.getChildren().add(Views.of(model.content));
        Visibility.when(
                content,
                plan.map(shown -> !shown.steps().isEmpty() || shown.changes().size() > 1));

        Visibility.when(running, model.phaseProperty().isEqualTo(Phase.RUNNING));
        bind(activity, model.jobProperty().flatMap(JobItem::messageProperty));
        bind(figures, model.jobProperty().flatMap(JobItem::figuresProperty));
        progress.progressProperty()
                .bind(model.jobProperty().flatMap(JobItem::fractionProperty).orElse(0));
        Controls.hold(
                outcome,
                model.result(),
                words -> new Callout(words, model.hasOnlyStarted() ? Tone.NEUTRAL : Tone.SUCCESS));
        failure.offer(model::offers);
        bind(failure, model.failureProperty());

        bindButtons(reviewing.and(BooleanExpression.booleanExpression(
                plan.map(shown -> !shown.isEmpty()).orElse(false))));
    }

    private Callout calloutOf(Note note) {
        RemedyOffers offers = model.phaseProperty().get() == Phase.REVIEW
                ? model.offers()
                : model.nextStepsProperty().get().offers();
        return Controls.styled(Callout.of(note, offers), "slim");
    }

    private void bindButtons(BooleanBinding offered) {
        Visibility.when(
                undo,
                model.phaseProperty()
                        .map(phase -> phase == Phase.DONE
                                && !model.hasOnlyStarted()
                                && model.plan().get().stream()
                                        .flatMap(plan -> plan.steps().stream())
                                        .allMatch(Step::canBeUndone)));
        Visibility.when(typed, offered.and(model.confirmation.isNotEmpty()));
        Visibility.when(typePrompt, typed.visibleProperty());
        bind(typePrompt, model.confirmation.map(word -> Messages.of("plan.thisIsProductionType", word)));
        bindBothWays(typed, model.typed);
        onAction(undo, model::undo);
        Visibility.when(readOnly, model.isReadOnly());
        Visibility.when(acceptRisk, model.risky().and(offered));
        bindBothWays(acceptRisk, model.riskAcceptedProperty());
        bind(
                dismiss,
                Bindings.when(offered.or(running.visibleProperty()))
                        .then(Messages.of("common.cancel"))
                        .otherwise(Messages.of("common.close")));
        apply.setText(model.verb);
        Visibility.when(apply, offered);
        onAction(apply, model.applicable, () -> {
            // This button is about to be hidden, and the focus would be lost with it.
            dismiss.requestFocus();
            model.apply();
        });
    }
}
