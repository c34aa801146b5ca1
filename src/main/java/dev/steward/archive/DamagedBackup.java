package dev.steward.archive;

import dev.steward.failure.Failure;

/** A backup does not hold what its catalogue promises. */
public final class DamagedBackup extends Failure {
    private final String fault;

    DamagedBackup(String backup, String fault) {
        super("Backup " + backup + " is damaged: " + fault + ".", "Use another backup, or another copy of this one.");
        this.fault = fault;
    }

    /** Without the backup's name. */
    String fault() {
        return fault;
    }
}
