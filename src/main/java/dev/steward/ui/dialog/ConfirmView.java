package dev.steward.ui.dialog;

import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;

final class ConfirmView {
    private final ConfirmViewModel model;

    @FXML
    private Label question;

    @FXML
    private Label consequence;

    @FXML
    private Button confirm;

    ConfirmView(ConfirmViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        question.setText(model.question());
        consequence.setText(model.consequence());
        confirm.setText(model.verb());
        confirm.setOnAction(event -> model.confirm());
    }
}
