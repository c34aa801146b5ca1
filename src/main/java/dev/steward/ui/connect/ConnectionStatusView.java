package dev.steward.ui.connect;

import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Visibility;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.javafx.FontIcon;

final class ConnectionStatusView {
    private final ConnectionStatusViewModel model;

    @FXML
    private HBox banner;

    @FXML
    private FontIcon icon;

    @FXML
    private Label words;

    @FXML
    private Button tryNow;

    ConnectionStatusView(ConnectionStatusViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        Visibility.when(banner, model.outage().isNotNull());
        Tone.DANGER.applyTo(icon);
        words.textProperty().bind(model.words());
        tryNow.disableProperty().bind(model.trying());
        tryNow.setOnAction(event -> model.tryNow());
    }
}
