package dev.steward.ui.dialog;

import dev.steward.failure.Failure;
import dev.steward.ui.model.RemedyOffers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports a failure that no screen has a place for. */
public final class FailureViewModel extends DialogModel {
    final String title;
    final Failure failure;

    private final RemedyOffers offers;
    private final @Nullable Runnable copyDiagnostics;

    public FailureViewModel(String title, Failure failure, RemedyOffers offers, @Nullable Runnable copyDiagnostics) {
        this.copyDiagnostics = copyDiagnostics;
        this.title = title;
        this.failure = failure;
        this.offers = offers;
    }

    public RemedyOffers offers() {
        return offers.after(this::close);
    }

    public Optional<Runnable> copyDiagnostics() {
        return Optional.ofNullable(copyDiagnostics);
    }
}
