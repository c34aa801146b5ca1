package dev.steward.ui.connect;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Destination;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class WelcomeView extends View<WelcomeViewModel> {
    /** The rest are in the connection dialog. */
    private static final int MOST_PROFILES = 6;

    @FXML
    private HBox choices;

    @FXML
    private VBox saved;

    @FXML
    private Label rest;

    @FXML
    private FlowPane profiles;

    @FXML
    private VBox setAside;

    @FXML
    private Button toLast;

    @FXML
    private Button toServer;

    @FXML
    private Button toProject;

    @FXML
    private Button toSandbox;

    @FXML
    private VBox connecting;

    @FXML
    private Label activity;

    @FXML
    private ProgressBar progress;

    @FXML
    private Label figures;

    @FXML
    private FailurePane failure;

    @Override
    protected void bindControls() {
        ReadOnlyObjectProperty<JobItem> attempt = model.attempt.jobProperty();
        Visibility.when(choices, attempt.isNull());
        Visibility.when(saved, attempt.isNull().and(Bindings.isNotEmpty(profiles.getChildren())));
        Controls.fill(
                profiles,
                model.saved.all().map(all -> all.stream().limit(MOST_PROFILES).toList()),
                this::buttonFor);
        Visibility.text(
                rest,
                model.saved
                        .all()
                        .map(all -> all.size() > MOST_PROFILES
                                ? Messages.of("welcome.moreUnderConnectTo", (all.size() - MOST_PROFILES))
                                : ""));
        Controls.fill(setAside, model.saved.setAside(), reminder -> new Callout(reminder, Tone.WARNING));
        Visibility.text(
                toLast,
                attempt.isNull()
                        .flatMap(idle ->
                                model.last().map(last -> idle ? Messages.of("welcome.backTo", last.title()) : "")));
        onAction(toLast, () -> Optional.ofNullable(model.last().getValue()).ifPresent(model::connectTo));
        onAction(toServer, model::askForServer);
        onAction(toProject, model::askForProject);
        onAction(toSandbox, () -> model.connectTo(Destination.SANDBOX));
        Visibility.when(connecting, attempt.isNotNull());
        bind(activity, attempt.flatMap(JobItem::messageProperty));
        progress.progressProperty()
                .bind(attempt.flatMap(JobItem::fractionProperty).orElse(0));
        bind(figures, attempt.flatMap(JobItem::figuresProperty));
        failure.offer(model::offers);
        bind(failure, model.attempt.failureProperty());
    }

    private Button buttonFor(Destination.Remote profile) {
        HBox card = Swatch.beside(profile);
        card.setPrefWidth(272);
        var button = Controls.styled(new Button("", card), "profile-card");
        button.setAccessibleText(Messages.of("welcome.connectTo", profile.name()));
        button.setOnAction(event -> model.connectTo(profile));
        return button;
    }
}
