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

    @Override
    protected void bindControls() {
        reading.follow(model.statement);
        bind(statement, model.statement.orElse(""));
    }
}
