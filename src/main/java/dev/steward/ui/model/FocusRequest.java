package dev.steward.ui.model;

import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** How a view model sends the user to one field of its form. The view shows that field and gives it the keyboard. */
public final class FocusRequest<F> {
    private final ObjectProperty<@Nullable F> field = new SimpleObjectProperty<>();

    public void send(F wanted) {
        // Cleared first, so that the view also notices a second request for the same field.
        field.set(null);
        field.set(wanted);
    }

    public ObservableValue<@Nullable F> field() {
        return field;
    }
}
