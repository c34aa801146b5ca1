package dev.steward.ui.dialog;

import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** The view model of a dialog. Its layout has a button with the {@code fx:id} "dismiss", which the window ties to {@link #dismiss}. */
public abstract class DialogModel {
    private final BooleanProperty closed = new SimpleBooleanProperty();

    public final ReadOnlyBooleanProperty closedProperty() {
        return closed;
    }

    /** The user backs out, by a button or with Escape. */
    public void dismiss() {
        close();
    }

    /** Whether closing the window now would lose work. */
    public boolean hasUnsavedWork() {
        return false;
    }

    protected final void close() {
        closed.set(true);
    }
}
