package dev.steward.ui.edit;

import dev.steward.ui.control.View;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;

final class RewindView extends View<RewindViewModel> {
    @FXML
    private Label title;

    @FXML
    private ComboBox<String> key;

    @FXML
    private Label present;

    @FXML
    private TextField position;

    @FXML
    private Button review;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        key.getItems().setAll(model.keys());
        key.valueProperty().bindBidirectional(model.key);
        bind(present, model.present());
        bindBothWays(position, model.valueProperty());
        onAction(review, model::review);
    }
}
