package dev.steward.ui.control;

import javafx.scene.control.Labeled;
import javafx.scene.control.Tooltip;
import javafx.util.Duration;

/** Tooltips. */
public final class Tooltips {
    private Tooltips() {}

    public static Tooltip of(String text) {
        var tip = new Tooltip(text);
        tip.setShowDelay(Duration.millis(300));
        tip.setWrapText(true);
        tip.setMaxWidth(560);
        return tip;
    }

    /** Offers a label's whole text on hover, where there is no room for it. */
    public static void whenClipped(Labeled label) {
        label.setOnMouseEntered(
                event -> label.setTooltip(label.prefWidth(-1) > label.getWidth() + 1 ? of(label.getText()) : null));
    }
}
