package dev.steward.ui.tables;

import dev.steward.activity.ListedTable;

/** The view model of one tab of a table. Only the tab in view reads anything. */
interface TableTab {
    /** Called again whenever more is known of the table, such as its backups in another repository. */
    default void show(ListedTable table) {}

    /** Reads from the server again. */
    void read(ListedTable table);

    /** Forgets the table, because the user has selected another. */
    void clear();
}
