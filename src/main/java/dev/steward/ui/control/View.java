package dev.steward.ui.control;

import dev.steward.failure.Failure;
import javafx.beans.property.Property;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import org.jspecify.annotations.Nullable;

/** The controller of a layout. {@link Views} sets the model once the layout is loaded. */
public abstract class View<M> {
    @SuppressWarnings("NullAway.Init")
    protected M model;

    /** Binds the controls to the view model. */
    protected abstract void bindControls();

    protected static void bind(Labeled label, ObservableValue<String> text) {
        label.textProperty().bind(text);
    }

    protected static void bind(CodeView code, ObservableValue<String> text) {
        code.textProperty().bind(text);
    }

    protected static void bind(FailurePane pane, ObservableValue<? extends @Nullable Failure> failure) {
        pane.failureProperty().bind(failure);
    }

    protected static void bindBothWays(TextField field, Property<String> text) {
        field.textProperty().bindBidirectional(text);
    }

    protected static void bindBothWays(CheckBox box, Property<Boolean> ticked) {
        box.selectedProperty().bindBidirectional(ticked);
    }

    protected static void onAction(ButtonBase button, Runnable action) {
        button.setOnAction(event -> action.run());
    }

    protected static void onAction(MenuItem item, Runnable action) {
        item.setOnAction(event -> action.run());
    }

    /** The button can be pressed only while the condition holds. A condition that holds null is false. */
    protected static void onAction(ButtonBase button, ObservableValue<Boolean> enabled, Runnable action) {
        button.disableProperty().bind(enabled.map(can -> !can).orElse(true));
        onAction(button, action);
    }

    protected static void onAction(MenuItem item, ObservableValue<Boolean> enabled, Runnable action) {
        item.disableProperty().bind(enabled.map(can -> !can).orElse(true));
        onAction(item, action);
    }
}
