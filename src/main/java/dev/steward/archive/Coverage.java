package dev.steward.archive;

import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a backup was meant to hold, and what it lacks of that. Only Steward's own backups record it.
 *
 * @param skipped what should be in the backup and is not
 * @param masked the objects that were saved without their credentials
 * @param gaps sentences on what else the backup does not hold
 * @param scope null if the backup does not record it
 * @param statementGroups a name for each stored group of statements, by which backups without a scope are compared
 */
public record Coverage(
        List<String> skipped,
        List<String> masked,
        List<String> gaps,
        @Nullable BackupScope scope,
        Set<String> statementGroups) {
    public static final Coverage UNKNOWN = new Coverage(List.of(), List.of(), List.of(), null, Set.of());

    /** Backups hold these words among their gaps, and a prune looks for them. */
    public static final String HIDDEN_HASHES =
            "To save their hashes, the server's configuration needs display_secrets_in_show_and_select, and this user needs GRANT displaySecretsInShowAndSelect ON *.*";

    /** For a backup that is being written. */
    public Coverage(List<String> skipped, List<String> masked, List<String> gaps, BackupScope scope) {
        this(skipped, masked, gaps, scope, Set.of());
    }

    /** The objects that were detached, of which the backup has only the definitions. */
    public List<TableName> detached() {
        return scope == null ? List.of() : scope.detached();
    }

    /** Sentences on the rows that could not be saved. */
    public List<String> unsaved() {
        return scope == null ? List.of() : scope.unsaved();
    }

    public List<Omission> omissions() {
        return scope == null ? List.of() : scope.omissions();
    }

    /** Names something that this backup lacks and an earlier backup of its series may hold. Empty if this backup can replace the earlier one. */
    public Optional<String> missingComparedTo(Coverage earlier) {
        if (scope == null) {
            // Without a scope, a database that was dropped looks like one that the user could no longer see.
            return statementGroups.containsAll(earlier.statementGroups) && earlier.gaps.containsAll(gaps)
                    ? Optional.empty()
                    : Optional.of("something");
        }
        Set<Omission> inBoth = Set.copyOf(earlier.omissions());
        return omissions().stream()
                .filter(omission -> !inBoth.contains(omission))
                .findFirst()
                .map(Omission::toString)
                .or(() -> Optional.of("the passwords of the users")
                        .filter(any -> lacksHashes() && !earlier.lacksHashes()));
    }

    private boolean lacksHashes() {
        return gaps.stream().anyMatch(gap -> gap.endsWith(HIDDEN_HASHES));
    }
}
