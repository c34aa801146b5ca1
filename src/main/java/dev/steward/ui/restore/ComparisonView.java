package dev.steward.ui.restore;

import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;

final class ComparisonView extends View<ComparisonViewModel> {
    @FXML
    private Label title;

    @FXML
    private ComboBox<String> other;

    @FXML
    private LoadingPane comparing;

    @FXML
    private StackPane result;

    @FXML
    private Node alike;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        other.getItems().setAll(model.others);
        other.valueProperty().bindBidirectional(model.other);
        comparing.follow(model.differences);
        Parent content = Views.of(model.content);
        result.getChildren().add(content);
        Visibility.when(alike, model.content.changes().rows().map(List::isEmpty));
        Visibility.when(content, alike.visibleProperty().not());
    }
}
