package dev.steward.protect.schedule;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.failure.BadInput;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each run of a schedule backs up, from where, and to where. It is a {@link BackupRequest} that can be saved.
 *
 * @param profile the saved connection; empty for the sandbox
 * @param repository its location may be {@code saved:NAME}, which is looked up at each run
 * @param encrypted whether a run must fail if it finds no key
 * @param rows null for definitions only
 * @param cluster null for the connected server alone */
public record ScheduledBackup(
        String profile,
        RepositoryConfig repository,
        boolean encrypted,
        Selection selection,
        @Nullable Selection rows,
        Set<BackupRequest.Permission> permissions,
        boolean incremental,
        @Nullable ClusterChoice cluster) {

    public static final String SAVED = "saved:";

    public ScheduledBackup {
        if (cluster != null && cluster.hasPasswords()) {
            throw new BadInput(
                    "A schedule cannot keep the password in a shard's address.",
                    "Give only the host and the port. Each node then gets the login of the saved connection.");
        }
    }

    public static Set<BackupRequest.Permission> permissionsOf(
            boolean incomplete, boolean plainSecrets, boolean sharedRepository) {
        return Stream.of(BackupRequest.Permission.values())
                .filter(permission -> switch (permission) {
                    case INCOMPLETE -> incomplete;
                    case PLAIN_SECRETS -> plainSecrets;
                    case SHARED_REPOSITORY -> sharedRepository;
                })
                .collect(toSet());
    }

    /** Whether these settings encrypt, as far as that is known without reading another tool's configuration. */
    public static boolean namesKey(RepositoryConfig config) {
        return config.needsKey() || config.keyFile() != null || !config.key().isEmpty();
    }

    /** Empty if the repository is not a saved one. */
    public Optional<String> savedRepository() {
        return Optional.of(repository.location())
                .filter(location -> location.startsWith(SAVED))
                .map(location -> location.substring(SAVED.length()));
    }

    public RepositoryConfig repositoryAmong(SavedRepositories saved) {
        return savedRepository()
                .map(name -> repository.over(saved.named(name).place()))
                .orElse(repository);
    }

    public ScheduledBackup with(Selection other, boolean incrementally) {
        return new ScheduledBackup(
                profile, repository, encrypted, other, rows, permissions, incrementally && rows != null, cluster);
    }

    public String server() {
        return (cluster == null ? "" : "cluster " + cluster.name() + " of ")
                + (profile.isEmpty() ? "the sandbox" : profile);
    }

    /** "shop, analytics.events, without 2 tables" */
    public String objects() {
        return selection.inWords(true, "All databases");
    }

    /** "With rows · incremental · encrypted" */
    public String traits() {
        String held = rows == null
                ? "Definitions only"
                : !rows.isEverything()
                        ? "With the rows of " + Amounts.count(rows.tables().size(), "table")
                        : rows.excluded().isEmpty()
                                ? "With rows"
                                : "With the rows of all but "
                                        + Amounts.count(rows.excluded().size(), "table");
        return Words.listed(held, rows != null && incremental ? "incremental" : "", encrypted ? "encrypted" : "");
    }

    public String destination() {
        return repository.location().isBlank()
                ? "The repository in " + repository.chBackupConfig()
                : repository.location();
    }

    BackupRequest requestFor(Repository open, String name) {
        return new BackupRequest(open, name, selection, rows, permissions, incremental, cluster);
    }
}
