package dev.steward.repair;

import dev.steward.text.LowerCaseWord;

/** What has become of a row that is not the same on both sides. */
public enum Verdict implements LowerCaseWord {
    /** It is in the earlier rows, and gone from the table. */
    MISSING,
    /** The table has the same key with other values. */
    CHANGED,
    /** The table has a newer version of it, or a tombstone. That stands. */
    NEWER,
    /** It is gone, and its key has gained other rows. It may have been changed, or deleted. */
    AMBIGUOUS,
    /** It is gone, and the table's TTL would remove it again. */
    EXPIRED,
    /** It is only in the table. */
    ADDED
}
