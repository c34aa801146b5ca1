package dev.steward.ui.tables;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Syntax;
import dev.steward.ui.control.View;
import javafx.fxml.FXML;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;

final class FullTextView extends View<FullTextViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label caption;

    @FXML
    private StackPane content;

    @Override
    protected void bindControls() {
        title.setText(Cells.printable(model.title));
        caption.setText(model.caption);
        var code = new CodeView(model.sql ? Syntax.SQL : Syntax.PLAIN);
        code.textProperty().set(model.text);
        content.getChildren().add(code);
    }
}
