package dev.steward.ui.screen;

import dev.steward.ui.model.Messages;

/** The pages in the navigation. */
public enum Page {
    OVERVIEW,
    TABLES,
    STATE,
    LOCKS,
    BACKUPS,
    INGEST,
    JOURNAL;

    public String title() {
        return switch (this) {
            case OVERVIEW -> Messages.of("page.overview");
            case TABLES -> Messages.of("page.tables");
            case STATE -> Messages.of("page.state");
            case LOCKS -> Messages.of("page.locks");
            case BACKUPS -> Messages.of("page.backups");
            case INGEST -> Messages.of("page.ingest");
            case JOURNAL -> Messages.of("page.journal");
        };
    }
}
