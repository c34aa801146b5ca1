package dev.steward.ui.control;

import javafx.beans.NamedArg;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** An input under its caption. */
public final class Field extends VBox {
    public Field(@NamedArg("caption") String caption) {
        var label = new Label(caption);
        label.getStyleClass().add("caption");
        getChildren().add(label);
        getStyleClass().add("field");
    }
}
