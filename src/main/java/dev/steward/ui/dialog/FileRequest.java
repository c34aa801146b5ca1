package dev.steward.ui.dialog;

/**
 * What one of the desktop's choosers is to ask for.
 *
 * @param name the suggestion for a file to save
 */
public record FileRequest(Kind kind, String title, String name) {
    public enum Kind {
        FOLDER,
        OPEN,
        SAVE
    }
}
