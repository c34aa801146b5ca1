package dev.steward.ui.screen;

import dev.steward.text.Words;

/** The places in the navigation. */
public enum Page {
    OVERVIEW,
    STATE,
    LOCKS,
    BACKUPS,
    INGEST,
    JOURNAL;

    public String title() {
        return switch (this) { case OVERVIEW -> "Overview"; case STATE -> "State"; case LOCKS -> "Locks"; case BACKUPS -> "Backups"; case INGEST -> "Ingest"; case JOURNAL -> "Journal"; };
    }
}
