package dev.steward.ui.control;

import java.util.Locale;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/** The meaning of a colour. It always comes with an icon or a word. */
public enum Tone {
    NEUTRAL,
    ACCENT,
    SUCCESS,
    WARNING,
    DANGER;

    public <T extends Node> T applyTo(T node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass(tone.name().toLowerCase(Locale.ROOT)), tone == this);
        }
        return node;
    }

    public static void bind(Node node, ObservableValue<Tone> tone) {
        Observe.forLifeOf(node, tone, current -> current.applyTo(node));
    }
}
