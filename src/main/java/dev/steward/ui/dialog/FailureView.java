package dev.steward.ui.dialog;

import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;

final class FailureView extends View<FailureViewModel> {
    @FXML
    private Label title;

    @FXML
    private FailurePane failure;

    @FXML
    private Button diagnostics;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        failure.offer(model::offers);
        failure.failureProperty().set(model.failure);
        Visibility.when(diagnostics, model.copyDiagnostics != null);
        if (model.copyDiagnostics != null) {
            onAction(diagnostics, model.copyDiagnostics);
        }
    }
}
