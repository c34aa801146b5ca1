package dev.steward.ui.backups;

import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.PasswordField;

final class ArchivePasswordView {
    private final ArchivePasswordViewModel model;

    @FXML
    private PasswordField archivePassword;

    @FXML
    private Button unlock;

    ArchivePasswordView(ArchivePasswordViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        archivePassword.textProperty().bindBidirectional(model.passwordProperty());
        unlock.disableProperty().bind(archivePassword.textProperty().isEmpty());
        unlock.setOnAction(event -> model.accept());
    }
}
