package dev.steward.archive;

import dev.steward.failure.Failure;

/** A backup cannot be opened, because its writer has not yet recorded what it holds. */
public final class UnfinishedBackup extends Failure {
    /** The reason is a sentence. */
    public UnfinishedBackup(String backup, String reason) {
        super("Backup " + backup + " is not finished. " + reason, "Wait until it is finished, or use another backup.");
    }
}
