package dev.steward.ui.tables;

import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.View;
import javafx.fxml.FXML;

final class DefinitionView extends View<DefinitionViewModel> {
    @FXML
    private LoadingPane reading;

    @FXML
    private CodeView statement;

    @FXML
    void initialize() {
        reading.follow(model.statement());
        statement.textProperty().bind(model.statement().orElse(""));
    }
}
