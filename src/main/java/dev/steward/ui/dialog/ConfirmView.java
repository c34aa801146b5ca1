package dev.steward.ui.dialog;

import dev.steward.ui.control.View;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;

final class ConfirmView extends View<ConfirmViewModel> {
    @FXML
    private Label question;

    @FXML
    private Label consequence;

    @FXML
    private Button confirm;

    @Override
    protected void bindControls() {
        question.setText(model.question());
        consequence.setText(model.consequence);
        confirm.setText(model.verb);
        onAction(confirm, model::confirm);
    }
}
