package dev.steward.ui.tables;

import dev.steward.ui.dialog.DialogModel;

/** A value or a statement that is too long for its cell. */
final class FullTextViewModel extends DialogModel {
    final String title;
    final String caption;
    final String text;
    final boolean sql;

    FullTextViewModel(String title, String caption, String text, boolean sql) {
        this.title = title;
        this.caption = caption;
        this.text = text;
        this.sql = sql;
    }
}
