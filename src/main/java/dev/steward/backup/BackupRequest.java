package dev.steward.backup;

import dev.steward.archive.Repository;
import java.util.List;
import java.util.Set;

/**
 * What to back up, and where.
 *
 * @param name empty for the time in UTC, as ch-backup names its own
 * @param consent what the user has accepted
 */
public record BackupRequest(Repository repository, String name, Selection selection, Set<Consent> consent) {
    public enum Consent {
        /** To write where ch-backup keeps its backups too. */
        SHARED_REPOSITORY,
        /** To write credentials without encryption. */
        PLAIN_SECRETS
    }

    public static final String SHARING_WARNING =
            "ch-backup keeps backups here too. Each of Steward's counts towards its retain_count, so its purge may delete backups with rows sooner; and one under another key breaks its purge and delete.";

    public BackupRequest {
        if (!name.isEmpty()) {
            Repository.checkName(name);
        }
    }

    /** Whole databases, or all if none is named. */
    public BackupRequest(Repository repository, String name, List<String> databases) {
        this(repository, name, new Selection(databases, List.of(), true), Set.of());
    }

    boolean keepsSecrets() {
        return repository.encrypts() || consent.contains(Consent.PLAIN_SECRETS);
    }
}
