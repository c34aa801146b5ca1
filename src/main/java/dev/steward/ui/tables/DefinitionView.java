package dev.steward.ui.tables;

import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.LoadingPane;
import javafx.fxml.FXML;

final class DefinitionView {
    private final DefinitionViewModel model;

    @FXML
    private LoadingPane reading;

    @FXML
    private CodeView statement;

    DefinitionView(DefinitionViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        reading.follow(model.statement());
        statement.textProperty().bind(model.statement().orElse(""));
    }
}
