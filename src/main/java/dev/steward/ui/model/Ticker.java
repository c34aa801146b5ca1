package dev.steward.ui.model;

import java.time.Instant;
import javafx.beans.property.SimpleLongProperty;
import javafx.beans.value.ObservableValue;

/** Tells whatever shows an age that it may have grown. */
public final class Ticker {
    /** Ages are given in whole minutes, which begin at any second. */
    private static final long STEP_SECONDS = 10;

    private static final SimpleLongProperty STEPS = new SimpleLongProperty();

    private Ticker() {}

    public static ObservableValue<Number> steps() {
        return STEPS;
    }

    /** On the JavaFX thread, as often as the caller likes. */
    public static void advanceTo(Instant now) {
        STEPS.set(now.getEpochSecond() / STEP_SECONDS);
    }
}
