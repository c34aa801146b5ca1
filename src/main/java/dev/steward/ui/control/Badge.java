package dev.steward.ui.control;

import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import org.kordamp.ikonli.Ikon;

/** A status in a word, an icon and a colour. */
public final class Badge extends Label {
    public Badge(String word, Ikon icon, Tone tone) {
        super(word, new Icon(icon));
        getStyleClass().add("badge");
        setMinWidth(USE_PREF_SIZE);
        tone.applyTo(this);
    }

    /** For a narrow column. The word, with this ending, shows on hover and is read aloud. */
    public Badge iconOnly(String ending) {
        String words = (getText() + " " + ending).strip();
        setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        setAccessibleText(words);
        Tooltips.onHover(this, words);
        getStyleClass().add("icon-only");
        return this;
    }
}
