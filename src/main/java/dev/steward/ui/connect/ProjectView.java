package dev.steward.ui.connect;

import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;

final class ProjectView extends View<ProjectViewModel> {
    @FXML
    private Label folder;

    @FXML
    private ComboBox<String> environment;

    @FXML
    private Button envFile;

    @FXML
    private LoadingPane resolving;

    @FXML
    private GridPane values;

    @FXML
    private VBox warnings;

    @FXML
    private FailurePane failure;

    @FXML
    private CheckBox readOnly;

    @FXML
    private Button adjust;

    @FXML
    private Button connect;

    @Override
    protected void bindControls() {
        folder.setText(model.folder.toString());
        Tooltips.whenClipped(folder);
        Observe.forLifeOf(
                environment,
                model.environments(),
                names -> environment
                        .getItems()
                        .addAll(names.subList(environment.getItems().size(), names.size())));
        environment.valueProperty().bindBidirectional(model.environment);
        bind(envFile, model.envFileName());
        onAction(envFile, model::chooseEnvFile);

        ObservableValue<MeltanoSettings> settings = model.settings.valueProperty();
        resolving.follow(model.settings);
        Observe.forLifeOf(
                values, settings.map(Optional::of).orElse(Optional.empty()), found -> found.ifPresent(this::list));
        Controls.fill(warnings, settings.map(MeltanoSettings::warnings), warning -> new Callout(warning, Tone.WARNING));
        failure.offer(model::offers);
        bind(failure, model.attempt.failureProperty());

        bindBothWays(readOnly, model.readOnly);
        readOnly.setDisable(model.isStartedReadOnly());
        onAction(adjust, model.settings.loaded(), model::adjust);
        BooleanBinding connecting = model.attempt.jobProperty().isNotNull();
        connect.disableProperty().bind(adjust.disableProperty().or(connecting));
        bind(
                connect,
                Bindings.when(connecting)
                        .then(Messages.of("project.connecting"))
                        .otherwise(Messages.of("project.connect")));
        onAction(connect, model::connect);
    }

    private void list(MeltanoSettings settings) {
        values.getChildren().clear();
        values.addRow(
                0,
                Controls.line(Messages.of("project.setting"), "caption"),
                Controls.line(Messages.of("project.value"), "caption"),
                Controls.line(Messages.of("project.from"), "caption"));
        settings.origins()
                .forEach((setting, origin) -> values.addRow(
                        values.getRowCount(),
                        Controls.line(setting.word(), "strong"),
                        Controls.line(settings.shown(setting), "mono"),
                        Controls.line(origin, "muted")));
    }
}
