package dev.steward.storage;

import dev.steward.failure.Failure;

/** The connection to a storage cannot be made, or broke. It says nothing about the backups there, so it must never be reported as damage. */
public final class StorageUnreachable extends Failure {
    public StorageUnreachable(String problem, String advice, String detail) {
        super(problem, advice, detail);
    }
}
