package dev.steward.ui.control;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.Property;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.layout.HBox;

/** A row of buttons of which one is always chosen. */
public final class Segments extends HBox {
    public Segments() {
        getStyleClass().add("segments");
        setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
    }

    public <T> void offer(List<T> choices, Function<T, String> title, Property<T> chosen) {
        var group = new ToggleGroup();
        for (T choice : choices) {
            var button = new ToggleButton(title.apply(choice));

            button.setMinWidth(USE_PREF_SIZE);
            getChildren().add(Controls.choice(button, group, choice, chosen));
        }
    }
}
