package dev.steward.ui.screen;

import java.util.Locale;

/** The places in the navigation. */
public enum Page {
    OVERVIEW,
    STATE,
    LOCKS,
    BACKUPS,
    JOURNAL;

    public String title() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
