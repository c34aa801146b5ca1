package dev.steward.ui.tables;

import dev.steward.ui.dialog.DialogModel;

/** A value or a statement that is too long for its cell. */
final class FullTextViewModel extends DialogModel {
    private final String title;
    private final String caption;
    private final String text;
    private final boolean sql;

    FullTextViewModel(String title, String caption, String text, boolean sql) {
        this.title = title;
        this.caption = caption;
        this.text = text;
        this.sql = sql;
    }

    String title() {
        return title;
    }

    String caption() {
        return caption;
    }

    String text() {
        return text;
    }

    boolean isSql() {
        return sql;
    }
}
