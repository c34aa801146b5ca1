package dev.steward.ui.shell;

import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import javafx.fxml.FXML;
import javafx.scene.layout.StackPane;

final class PageSheetView extends View<PageSheetViewModel> {
    @FXML
    private StackPane page;

    @Override
    protected void bindControls() {
        page.getChildren().add(Views.of(model.screen));
    }
}
