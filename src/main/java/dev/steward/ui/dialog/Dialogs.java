package dev.steward.ui.dialog;

import dev.steward.failure.Failure;
import java.nio.file.Path;
import java.util.Optional;

/** How a view model asks the user. Nothing here blocks. */
public interface Dialogs {
    /** Shows the dialog until its model closes. */
    void open(DialogModel dialog);

    /** Empty if the user backs out. */
    Optional<Path> chooseFolder(String title);

    default void showFailure(String title, Failure failure) {
        open(new FailureViewModel(title, failure));
    }
}
