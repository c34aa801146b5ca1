package dev.steward.ui.control;

import javafx.scene.Node;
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

    /** The tooltip is made only when the mouse comes, because a list or a chart has many and each is costly. */
    public static void onHover(Node node, String text) {
        node.setOnMouseEntered(event -> {
            node.setOnMouseEntered(null);
            Tooltip.install(node, of(text));
        });
    }

    /** Offers a label's whole text on hover, where there is no room for it. */
    public static void whenClipped(Labeled label) {
        label.setOnMouseEntered(
                event -> label.setTooltip(label.prefWidth(-1) > label.getWidth() + 1 ? of(label.getText()) : null));
    }
}
