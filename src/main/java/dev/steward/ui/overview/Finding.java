package dev.steward.ui.overview;

import dev.steward.failure.Failure;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import javafx.beans.Observable;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;

/** One card of the overview. Without links of its own, it links to its page. */
public record Finding(String headline, String explanation, Level level, List<Link> links) {

    static final Finding LOADING = new Finding(Messages.of("finding.loading"), "", Level.UNKNOWN);

    public enum Level {
        FINE,
        UNKNOWN,
        NOTABLE,
        ATTENTION;

        Level orWorse(Level other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    /** Leads to the screen where the finding can be dealt with. */
    public record Link(String title, Runnable action) {}

    Finding(String headline, String explanation, Level level, Link... links) {
        this(headline, explanation, level, List.of(links));
    }

    /**
     * The finding for a value that may be loading or have failed. It is worked out again when one of {@code others}
     * changes.
     */
    static <T> ObservableValue<Finding> of(Loadable<T> source, Function<T, Finding> summary, Observable... others) {
        var idle = new Finding(Messages.of("finding.notKnown"), "", Level.UNKNOWN);
        var inputs = new ArrayList<>(List.of(others));
        Collections.addAll(inputs, source.valueProperty(), source.failureProperty(), source.loadingProperty());
        return Bindings.createObjectBinding(
                () -> source.get()
                        .map(summary)
                        .or(() -> source.failure().map(Finding::unavailable))
                        .orElse(source.isLoading() ? LOADING : idle),
                inputs.toArray(Observable[]::new));
    }

    static Finding unavailable(Failure failure) {
        return new Finding(Messages.of("finding.notAvailable"), failure.problem(), Level.UNKNOWN);
    }
}
