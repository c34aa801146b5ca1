package dev.steward.ui.dialog;

import dev.steward.failure.Failure;

/** Reports a failure that no screen has a place for. */
public final class FailureViewModel extends DialogModel {
    private final String title;
    private final Failure failure;

    FailureViewModel(String title, Failure failure) {
        this.title = title;
        this.failure = failure;
    }

    public String title() {
        return title;
    }

    public Failure failure() {
        return failure;
    }
}
