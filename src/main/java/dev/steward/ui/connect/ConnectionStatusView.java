package dev.steward.ui.connect;

import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;

final class ConnectionStatusView extends View<ConnectionStatusViewModel> {
    @FXML
    private HBox banner;

    @FXML
    private Icon icon;

    @FXML
    private Label words;

    @FXML
    private Button tryNow;

    @Override
    protected void bindControls() {
        Visibility.when(banner, model.outage().isNotNull());
        Tone.DANGER.applyTo(icon);
        bind(words, model.words());
        onAction(tryNow, model.trying().not(), model::tryNow);
    }
}
