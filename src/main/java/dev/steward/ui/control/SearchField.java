package dev.steward.ui.control;

import javafx.scene.Cursor;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import org.controlsfx.control.textfield.CustomTextField;
import org.kordamp.ikonli.feather.Feather;

/** A filter box that the mouse, or Escape, can empty. */
public final class SearchField extends CustomTextField {
    public SearchField() {
        getStyleClass().add("search-field");
        setLeft(new Icon(Feather.SEARCH));
        var clear = Controls.styled(new StackPane(new Icon(Feather.X)), "clear");
        clear.setCursor(Cursor.DEFAULT);
        clear.setOnMouseClicked(event -> clear());
        clear.visibleProperty().bind(textProperty().isNotEmpty());
        setRight(clear);
        accessibleTextProperty().bind(promptTextProperty());
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                clear();
            }
        });
    }
}
