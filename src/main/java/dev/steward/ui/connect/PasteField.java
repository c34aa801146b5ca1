package dev.steward.ui.connect;

import static java.util.Objects.requireNonNullElse;

import dev.steward.profile.PastedConnection;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;

/** A field for a host, which a whole connection may be pasted into. */
public final class PasteField extends TextField {
    private Runnable onPaste = () -> {};

    void afterPaste(Runnable action) {
        onPaste = action;
    }

    /** A pasted command replaces the text. A plain paste would drop its line ends, and join the words around them. */
    @Override
    public void paste() {
        String text = requireNonNullElse(Clipboard.getSystemClipboard().getString(), "");
        if (PastedConnection.isWhole(text)) {
            setText(text.replaceAll("\\\\?\\R", " "));
        } else {
            super.paste();
        }
        onPaste.run();
    }
}
