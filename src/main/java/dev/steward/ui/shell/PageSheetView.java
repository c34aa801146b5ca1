package dev.steward.ui.shell;

import dev.steward.ui.control.Views;
import javafx.fxml.FXML;
import javafx.scene.layout.StackPane;

final class PageSheetView {
    private final PageSheetViewModel model;

    @FXML
    private StackPane page;

    PageSheetView(PageSheetViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        page.getChildren().add(Views.of(model.screen()));
    }
}
