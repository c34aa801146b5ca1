package dev.steward.ui.dialog;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.ui.model.RemedyOffers;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** How a view model asks the user. Nothing here blocks. */
public interface Dialogs {
    /** Shows the dialog until its model closes. */
    void open(DialogModel dialog);

    /** Empty if the user backs out. */
    Optional<Path> choose(FileRequest request);

    /** To the clipboard. */
    void copy(String text);

    default Optional<Path> chooseFolder(String title) {
        return choose(new FileRequest(FileRequest.Kind.FOLDER, title, ""));
    }

    default Optional<Path> chooseFile(String title) {
        return choose(new FileRequest(FileRequest.Kind.OPEN, title, ""));
    }

    /** The desktop asks before it lets the user name a file that exists. */
    default Optional<Path> chooseFileToSave(String title, String name) {
        return choose(new FileRequest(FileRequest.Kind.SAVE, title, name));
    }

    /** A job's failure handler. */
    default Consumer<Failure> showing(String title) {
        return failure -> showFailure(title, failure);
    }

    default void showFailure(String title, Failure failure) {
        showFailure(title, failure, RemedyOffers.NONE);
    }

    /** Shows nothing if the user cancelled the work. */
    default void showFailure(String title, Failure failure, RemedyOffers offers) {
        if (!(failure instanceof Cancelled)) {
            open(new FailureViewModel(title, failure, offers, null));
        }
    }
}
