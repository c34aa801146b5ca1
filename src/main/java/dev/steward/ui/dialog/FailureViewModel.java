package dev.steward.ui.dialog;

import dev.steward.failure.Failure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports a failure that no screen has a place for. */
public final class FailureViewModel extends DialogModel {
    private final String title;
    private final Failure failure;
    private final @Nullable Runnable copyDiagnostics;

    public FailureViewModel(String title, Failure failure, @Nullable Runnable copyDiagnostics) {
        this.copyDiagnostics = copyDiagnostics;
        this.title = title;
        this.failure = failure;
    }

    public String title() {
        return title;
    }

    public Failure failure() {
        return failure;
    }

    public Optional<Runnable> copyDiagnostics() {
        return Optional.ofNullable(copyDiagnostics);
    }
}
