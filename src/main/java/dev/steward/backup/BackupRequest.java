package dev.steward.backup;

import dev.steward.archive.Repository;
import java.util.List;

/**
 * What to back up, and where.
 *
 * @param name empty for the time in UTC, as ch-backup names its own
 * @param databases none for all
 */
public record BackupRequest(Repository repository, String name, List<String> databases) {
    public BackupRequest {
        if (!name.isEmpty()) {
            Repository.checkName(name);
        }
    }
}
