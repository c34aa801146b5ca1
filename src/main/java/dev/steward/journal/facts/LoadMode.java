package dev.steward.journal.facts;

/** Where the rows of a backup go. */
public enum LoadMode {
    /** The table will have these rows and no others. */
    WHOLE,
    /** They take the place of the same partitions in the live table. */
    PARTITIONS,
    APPEND
}
