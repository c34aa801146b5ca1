package dev.steward.ui.backups;

import dev.steward.profile.Secret;
import dev.steward.ui.dialog.DialogModel;
import java.util.function.Consumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Asks for the password of a zip. */
public final class ArchivePasswordViewModel extends DialogModel {
    final StringProperty password = new SimpleStringProperty("");

    private final Consumer<Secret> done;

    ArchivePasswordViewModel(Consumer<Secret> done) {
        this.done = done;
    }

    public void accept() {
        close();
        done.accept(new Secret(password.get()));
    }
}
