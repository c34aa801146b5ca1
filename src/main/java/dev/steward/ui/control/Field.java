package dev.steward.ui.control;

import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** An input under its caption. */
public final class Field extends VBox {
    private final Label caption = new Label();

    public Field() {
        caption.getStyleClass().add("caption");
        getChildren().add(caption);
        getStyleClass().add("field");
    }

    public String getCaption() {
        return caption.getText();
    }

    public void setCaption(String text) {
        caption.setText(text);
    }
}
