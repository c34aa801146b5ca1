package dev.steward.ui.model;

import java.time.Instant;
import javafx.beans.property.SimpleLongProperty;
import javafx.beans.value.ObservableValue;

/** Ticks every few seconds, so that relative times such as "5 min ago" are drawn again. */
public final class Ticker {
    /** Shorter than a minute, because an age can reach its next minute at any second. */
    private static final long STEP_SECONDS = 10;

    private static final SimpleLongProperty STEPS = new SimpleLongProperty();

    private Ticker() {}

    public static ObservableValue<Number> steps() {
        return STEPS;
    }

    /** Call it on the JavaFX thread. Frequent calls cost nothing. */
    public static void advanceTo(Instant now) {
        STEPS.set(now.getEpochSecond() / STEP_SECONDS);
    }
}
