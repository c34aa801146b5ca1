package dev.steward.ui.dialog;

import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The view model of a dialog. Its layout has a button with the {@code fx:id} "dismiss", which the window ties to {@link #dismiss}. */
public abstract class DialogModel {
    private final BooleanProperty closed = new SimpleBooleanProperty();
    private final List<Loadable<?>> reads = new ArrayList<>();
    private @Nullable Supplier<Command> command;

    /** Gives the dialog the button "Copy as command". The supplier may throw a failure, and must do no I/O. */
    public final DialogModel runs(Supplier<Command> same) {
        command = same;
        return this;
    }

    public final Optional<Supplier<Command>> command() {
        return Optional.ofNullable(command);
    }

    public ObservableValue<Boolean> commandReady() {
        return new SimpleBooleanProperty(true);
    }

    public final ReadOnlyBooleanProperty closedProperty() {
        return closed;
    }

    /** The user backs out, by a button or with Escape. */
    public void dismiss() {
        reads.forEach(Loadable::clear);
        close();
    }

    /** Whether closing the window now would lose work. */
    public boolean hasUnsavedWork() {
        return false;
    }

    /** Has the read cancelled when the user backs out. */
    protected final <T> Loadable<T> untilDismissed(Loadable<T> read) {
        reads.add(read);
        return read;
    }

    protected final void close() {
        closed.set(true);
    }
}
