package dev.steward.ui.control;

import javafx.scene.control.Label;

/** Text that wraps and is never cut short. */
public final class Paragraph extends Label {
    public Paragraph() {
        this("");
    }

    public Paragraph(String text) {
        super(text);
        setWrapText(true);
        setMinHeight(USE_PREF_SIZE);
    }
}
