package dev.steward.archive;

import dev.steward.failure.Failure;

/** A backup does not hold what it lists. */
public final class DamagedBackup extends Failure {
    private final String fault;

    /** The fault is a clause that names the file or the object. */
    public DamagedBackup(String backup, String fault) {
        super("Backup " + backup + " is damaged: " + fault + ".", "Use another backup, or another copy of this one.");
        this.fault = fault;
    }

    String fault() {
        return fault;
    }
}
