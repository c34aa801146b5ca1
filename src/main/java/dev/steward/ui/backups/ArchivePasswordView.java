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

    @Override
    protected void bindControls() {
        bindBothWays(archivePassword, model.password);
        onAction(unlock, archivePassword.textProperty().isNotEmpty(), model::accept);
    }
}
