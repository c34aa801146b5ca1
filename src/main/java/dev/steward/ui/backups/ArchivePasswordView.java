package dev.steward.ui.backups;

import dev.steward.ui.control.View;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.PasswordField;

final class ArchivePasswordView extends View<ArchivePasswordViewModel> {
    @FXML
    private PasswordField archivePassword;

    @FXML
    private Button unlock;

    @FXML
    void initialize() {
        archivePassword.textProperty().bindBidirectional(model.passwordProperty());
        unlock.disableProperty().bind(archivePassword.textProperty().isEmpty());
        unlock.setOnAction(event -> model.accept());
    }
}
