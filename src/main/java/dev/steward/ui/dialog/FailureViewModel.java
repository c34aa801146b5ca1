package dev.steward.ui.dialog;

import dev.steward.failure.Failure;
import dev.steward.ui.model.RemedyOffers;
import org.jspecify.annotations.Nullable;

/** Reports a failure that no screen has a place for. */
public final class FailureViewModel extends DialogModel {
    final String title;
    final Failure failure;
    final @Nullable Runnable copyDiagnostics;

    private final RemedyOffers offers;

    public FailureViewModel(String title, Failure failure, RemedyOffers offers, @Nullable Runnable copyDiagnostics) {
        this.copyDiagnostics = copyDiagnostics;
        this.title = title;
        this.failure = failure;
        this.offers = offers;
    }

    public RemedyOffers offers() {
        return offers.after(this::close);
    }
}
