package dev.steward.ui.connect;

import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Show;
import dev.steward.ui.jobs.JobItem;
import dev.steward.workbench.Destination;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class WelcomeView {
    private final WelcomeViewModel model;

    @FXML
    private HBox choices;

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

    WelcomeView(WelcomeViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        ReadOnlyObjectProperty<JobItem> attempt = model.attempt().jobProperty();
        Show.when(choices, attempt.isNull());
        toServer.setOnAction(event -> model.askForServer());
        toProject.setOnAction(event -> model.askForProject());
        toSandbox.setOnAction(event -> model.connectTo(Destination.SANDBOX));
        Show.when(connecting, attempt.isNotNull());
        activity.textProperty().bind(attempt.flatMap(JobItem::messageProperty));
        progress.progressProperty()
                .bind(attempt.flatMap(JobItem::fractionProperty).orElse(0));
        figures.textProperty().bind(attempt.flatMap(JobItem::figuresProperty));
        failure.failureProperty().bind(model.attempt().failureProperty());
    }
}
