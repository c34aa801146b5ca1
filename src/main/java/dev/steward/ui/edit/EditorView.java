package dev.steward.ui.edit;

import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.JsonEditor;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import javafx.application.Platform;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

final class EditorView extends View<EditorViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label explanation;

    @FXML
    private LoadingPane drafting;

    @FXML
    private JsonEditor editor;

    @FXML
    private FailurePane mistake;

    @FXML
    private Button format;

    @FXML
    private Button wrap;

    @FXML
    private Button review;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        explanation.setText(model.explanation);
        drafting.follow(model.draft());
        editor.edit(model.textProperty());
        bind(mistake, model.mistake());
        Visibility.when(wrap, model.wrappable());
        onAction(wrap, model::wrap);
        onAction(format, model.valid(), model::format);
        onAction(review, model.valid(), model::review);
        editor.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && key.isShortcutDown()) {
                review.fire();
                key.consume();
            }
        });
        Observe.forLifeOf(editor, model.draft().loaded(), ready -> Platform.runLater(editor::begin));
    }
}
