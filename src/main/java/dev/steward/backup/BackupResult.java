package dev.steward.backup;

import dev.steward.archive.BackupSummary;
import dev.steward.archive.Manifest;
import dev.steward.failure.Failure;
import dev.steward.sql.Quote;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;

/**
 * A backup that has been written and read back.
 *
 * @param objects its tables, views and dictionaries
 * @param partlyHidden the databases in which the user may not see everything
 */
public record BackupResult(
        BackupSummary summary, int databases, int objects, Manifest manifest, List<String> partlyHidden) {
    /** What every backup leaves out. */
    public static final String NOT_HELD =
            "A backup holds CREATE statements only: no rows, functions, named collections, users or grants.";

    /** "12 objects from 2 databases, 18 kB" */
    public String contents() {
        return Amounts.count(objects, "object") + " from " + Amounts.count(databases, "database") + ", "
                + Amounts.bytes(manifest.bytes());
    }

    public List<String> warnings() {
        var warnings = new ArrayList<String>();
        if (!manifest.masked().isEmpty()) {
            warnings.add("The server hid the credentials of " + String.join(", ", manifest.masked())
                    + ". Steward cannot restore these from this backup.");
        }
        partlyHidden.forEach(database -> warnings.add("This user may not see all of " + database
                + ", and the backup holds only what it sees. For the rest it needs: GRANT SHOW ON "
                + Quote.name(database) + ".*"));
        return warnings;
    }

    /** Fails if anything was skipped. */
    public BackupResult requireComplete() {
        if (!summary.isComplete()) {
            throw new Failure(
                    "Backup " + summary.name()
                            + " is not complete. These kept changing, or their statements could not be read: "
                            + String.join(", ", manifest.skipped()) + ".",
                    "Back up again when no schema changes are under way. The rest was kept, in a backup marked as failed.");
        }
        return this;
    }
}
