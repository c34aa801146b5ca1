package dev.steward.ui.connect;

import dev.steward.ui.control.Field;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;

final class HostKeyView extends View<HostKeyViewModel> {
    @FXML
    private Label title;

    @FXML
    private Field keyType;

    @FXML
    private TextField fingerprint;

    @FXML
    private Button trust;

    @Override
    protected void bindControls() {
        title.setText(Messages.of("hostKey.trust", model.key.address()));
        keyType.setCaption(Messages.of("hostKey.fingerprintOfItsKey", model.key.type()));
        fingerprint.setText(model.key.fingerprint());
        onAction(trust, model::trust);
    }
}
