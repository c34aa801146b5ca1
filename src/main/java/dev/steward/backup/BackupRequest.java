package dev.steward.backup;

import dev.steward.archive.Repository;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.text.Amounts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to back up, and where.
 *
 * @param name empty for the time in UTC, as ch-backup names its own
 * @param rows the tables of the selection whose rows are saved; null for none
 * @param permissions what the user has accepted
 * @param cluster null for the connected server alone
 * @param incremental whether rows that an earlier backup holds are shared with it, and not read again
 */
public record BackupRequest(
        Repository repository,
        String name,
        Selection selection,
        @Nullable Selection rows,
        Set<Permission> permissions,
        boolean incremental,
        @Nullable ClusterChoice cluster) {
    public enum Permission {
        /** To write where ch-backup keeps its backups too. */
        SHARED_REPOSITORY,
        /** To write credentials without encryption. */
        PLAIN_SECRETS,
        /** To leave out the rows that cannot be saved. */
        INCOMPLETE
    }

    public BackupRequest {
        if (!name.isEmpty()) {
            Repository.checkName(name);
        }
    }

    /** A backup of the connected server. */
    public BackupRequest(
            Repository repository,
            String name,
            Selection selection,
            @Nullable Selection rows,
            Set<Permission> permissions,
            boolean incremental) {
        this(repository, name, selection, rows, permissions, incremental, null);
    }

    /** A backup that shares nothing with other backups. */
    public BackupRequest(
            Repository repository,
            String name,
            Selection selection,
            @Nullable Selection rows,
            Set<Permission> permissions) {
        this(repository, name, selection, rows, permissions, false);
    }

    /** Definitions only. */
    public BackupRequest(Repository repository, String name, Selection selection, Set<Permission> permissions) {
        this(repository, name, selection, null, permissions);
    }

    /** Whole databases, or all if none is named. */
    public BackupRequest(Repository repository, String name, List<String> databases) {
        this(repository, name, new Selection(databases, List.of(), true), Set.of());
    }

    /** The same request, with this permission added if it is granted. */
    public BackupRequest allowing(Permission permission, boolean granted) {
        var all = new HashSet<>(permissions);
        if (granted) {
            all.add(permission);
        }
        return new BackupRequest(repository, name, selection, rows, all, incremental, cluster);
    }

    /** The same request, as an incremental backup or a full one. It makes no difference to a backup without rows. */
    public BackupRequest incrementally(boolean chosen) {
        return new BackupRequest(repository, name, selection, rows, permissions, chosen, cluster);
    }

    /** The same request for one shard, which may lack some of the chosen objects. */
    BackupRequest ofShard(Selection present) {
        return new BackupRequest(repository, "", present, rows, permissions, incremental, cluster);
    }

    boolean allows(Permission permission) {
        return permissions.contains(permission);
    }

    boolean keepsSecrets() {
        return repository.encrypts() || allows(Permission.PLAIN_SECRETS);
    }

    /** Takes the words for a selection of everything. */
    String covers(String everything) {
        boolean named = !repository.encrypts();
        return selection.inWords(named, everything)
                + (rows == null || rows.isEverything() ? "" : "; rows of " + rows.inWords(named, everything))
                + (rows == null || rows.excluded().isEmpty()
                        ? ""
                        : "; no rows of " + Amounts.count(rows.excluded().size(), "table"));
    }

    /** Equal for equal selections, and empty for everything. */
    String selectionId() {
        return rows == null || (rows.isEverything() && rows.excluded().isEmpty())
                ? selection.selectionId()
                : selection.selectionId() + "+" + rows.selectionId();
    }
}
