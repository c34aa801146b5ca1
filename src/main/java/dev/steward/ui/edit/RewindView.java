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

    @FXML
    void initialize() {
        title.setText(model.title());
        key.getItems().setAll(model.keys());
        key.valueProperty().bindBidirectional(model.keyProperty());
        present.textProperty().bind(model.present());
        position.textProperty().bindBidirectional(model.valueProperty());
        review.setOnAction(event -> model.review());
    }
}
