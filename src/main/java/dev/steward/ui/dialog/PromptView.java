package dev.steward.ui.dialog;

import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import javafx.collections.FXCollections;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

final class PromptView extends View<PromptViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label explanation;

    @FXML
    private Label label;

    @FXML
    private TextField answer;

    @FXML
    private ListView<String> suggestions;

    @FXML
    private Button accept;

    @Override
    protected void bindControls() {
        title.setText(model.question.title());
        explanation.setText(model.question.explanation());
        label.setText(model.question.label());
        label.setLabelFor(answer);
        bindBothWays(answer, model.answerProperty());
        Visibility.when(suggestions, model.suggesting);
        Observe.forLifeOf(
                suggestions, model.suggestions(), names -> suggestions.setItems(FXCollections.observableList(names)));
        suggestions.getSelectionModel().selectedItemProperty().addListener((property, old, picked) -> {
            if (picked != null && suggestions.isFocused()) {
                answer.setText(picked);
            }
        });
        answer.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.DOWN && !suggestions.getItems().isEmpty()) {
                suggestions.requestFocus();
                suggestions.getSelectionModel().clearSelection();
                suggestions.getSelectionModel().selectFirst();
                key.consume();
            }
        });
        Focus.onKey(suggestions, KeyCode.ENTER, model::accept);
        accept.setText(model.question.verb());
        accept.disableProperty().bind(answer.textProperty().map(String::isBlank));
        onAction(accept, model::accept);
    }
}
