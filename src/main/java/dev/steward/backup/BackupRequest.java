package dev.steward.backup;

import dev.steward.archive.Repository;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to back up, and where.
 *
 * @param name empty for the time in UTC, as ch-backup names its own
 * @param rows whose rows are saved, within the selection; null for none
 * @param consent what the user has accepted
 */
public record BackupRequest(
        Repository repository,
        String name,
        Selection selection,
        @Nullable Selection rows,
        Set<Consent> consent) {
    public enum Consent {
        /** To write where ch-backup keeps its backups too. */
        SHARED_REPOSITORY,
        /** To write credentials without encryption. */
        PLAIN_SECRETS,
        /** To go without the rows that cannot be saved. */
        INCOMPLETE
    }

    public static final String SHARING_WARNING =
            "ch-backup keeps backups here too. Each of Steward's counts towards its retain_count, so its purge may delete backups with rows sooner; and one under another key breaks its purge and delete.";

    public BackupRequest {
        if (!name.isEmpty()) {
            Repository.checkName(name);
        }
    }

    /** Statements only. */
    public BackupRequest(Repository repository, String name, Selection selection, Set<Consent> consent) {
        this(repository, name, selection, null, consent);
    }

    /** Whole databases, or all if none is named. */
    public BackupRequest(Repository repository, String name, List<String> databases) {
        this(repository, name, new Selection(databases, List.of(), true), Set.of());
    }

    boolean keepsSecrets() {
        return repository.encrypts() || consent.contains(Consent.PLAIN_SECRETS);
    }

    String covers() {
        return selection.inWords(!repository.encrypts())
                + (rows == null || rows.isEverything() ? "" : "; rows of " + rows.inWords(!repository.encrypts()));
    }

    /** Alike for equal selections, and empty for everything. */
    String scope() {
        return rows == null || rows.isEverything() ? selection.scope() : selection.scope() + "+" + rows.scope();
    }
}
