package dev.steward.ui.control;

import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/**
 * An icon with the style class "glyph" in the place of Ikonli's own. The theme has 47 selectors for that class, and JavaFX tries
 * nearly each against every ancestor, which makes a list with icons slow to appear.
 */
public final class Icon extends FontIcon {
    public Icon() {
        getStyleClass().setAll("glyph");
    }

    public Icon(Ikon shape) {
        this();
        setIconCode(shape);
    }

    public Icon(Ikon shape, Tone tone) {
        this(shape);
        tone.applyTo(this);
    }
}
