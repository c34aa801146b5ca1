package dev.steward.restore.request;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the user has decided about a restore. Each mode answers one question, and by default the restore is refused when that question arises.
 *
 * @param schemaOnly whether the rows stay in the backup
 */
public record RestoreOptions(
        boolean schemaOnly,
        IfExists ifExists,
        IfNoRows ifNoRows,
        IfExpired ifExpired,
        IfPending ifPending,
        Set<Permission> permissions) {
    public static final RestoreOptions DEFAULT =
            new RestoreOptions(false, IfExists.REFUSE, IfNoRows.REFUSE, IfExpired.REFUSE, IfPending.REFUSE, Set.of());

    private static final Map<Action, Enum<?>> ANSWERS = Map.of(
            Action.REPLACE, IfExists.REPLACE,
            Action.APPEND, IfExists.APPEND,
            Action.KEEP_ROWS, IfNoRows.KEEP_LIVE_ROWS,
            Action.EMPTY, IfNoRows.EMPTY,
            Action.WITHOUT_TTL, IfExpired.REMOVE_TTL,
            Action.DROP_EXPIRED, IfExpired.DROP_ROWS,
            Action.APPLY_PENDING, IfPending.APPLY,
            Action.SKIP_PENDING, IfPending.SKIP);

    private static final Map<Action, Permission> PERMISSIONS = Map.of(
            Action.ALLOW_INCOMPLETE, Permission.INCOMPLETE_BACKUP,
            Action.WITH_DEPENDENCIES, Permission.DEPENDENCIES,
            Action.MERGE_SHARDS, Permission.MERGED_SHARDS,
            Action.OTHER_SHARD, Permission.CHOSEN_SHARD,
            Action.ACCEPT_LOSS, Permission.LOSS,
            Action.START_STREAMS, Permission.STREAMS,
            Action.ACCOUNTS, Permission.ACCOUNTS,
            Action.NO_FINGERPRINT, Permission.NO_FINGERPRINT);

    /** The server has the object, with another definition or other rows. */
    public enum IfExists {
        REFUSE,
        REPLACE,
        APPEND
    }

    /** The table that is replaced has rows, and the restore brings none. */
    public enum IfNoRows {
        REFUSE,
        KEEP_LIVE_ROWS,
        EMPTY
    }

    /** A TTL would remove restored rows or values. */
    public enum IfExpired {
        REFUSE,
        REMOVE_TTL,
        DROP_ROWS
    }

    /** A mutation had not reached all rows when the backup was made. */
    public enum IfPending {
        REFUSE,
        APPLY,
        SKIP
    }

    public static RestoreOptions of(Action... actions) {
        return of(List.of(actions));
    }

    /** Each action must be an option of a restore. Two answers to one question are an error. */
    public static RestoreOptions of(Collection<Action> actions) {
        requireNotBoth(
                actions, Action.WITHOUT_TTL, Action.DROP_EXPIRED, "Expired rows can be kept or dropped, not both.");
        requireNotBoth(actions, Action.KEEP_ROWS, Action.EMPTY, "The live rows can be kept or left out, not both.");
        requireNotBoth(
                actions, Action.APPEND, Action.REPLACE, "Rows can be appended to a table or replace it, not both.");
        requireNotBoth(
                actions,
                Action.SKIP_PENDING,
                Action.APPLY_PENDING,
                "Pending mutations can be skipped or applied, not both.");
        RestoreOptions options = DEFAULT;
        for (Action action : actions) {
            options = options.with(action).orElseThrow();
        }
        return options;
    }

    /** The action takes the place of an earlier answer to the same question. Empty if it is not an option of a restore, or needs a value. */
    public Optional<RestoreOptions> with(Action action) {
        if (action == Action.OVERWRITE_ACCOUNTS) {
            return Optional.of(allowing(Permission.ACCOUNTS).allowing(Permission.OVERWRITE_ACCOUNTS));
        }
        if (action != Action.SCHEMA_ONLY && !ANSWERS.containsKey(action)) {
            return Optional.ofNullable(PERMISSIONS.get(action)).map(this::allowing);
        }
        Enum<?> answer = ANSWERS.get(action);
        return Optional.of(new RestoreOptions(
                schemaOnly || action == Action.SCHEMA_ONLY,
                answer instanceof IfExists chosen ? chosen : ifExists,
                answer instanceof IfNoRows chosen ? chosen : ifNoRows,
                answer instanceof IfExpired chosen ? chosen : ifExpired,
                answer instanceof IfPending chosen ? chosen : ifPending,
                permissions));
    }

    public RestoreOptions allowing(Permission permission) {
        var all = new HashSet<>(permissions);
        all.add(permission);
        return new RestoreOptions(schemaOnly, ifExists, ifNoRows, ifExpired, ifPending, all);
    }

    public boolean allows(Permission permission) {
        return permissions.contains(permission);
    }

    /** Refuses unless the user accepts a backup that has this problem, and returns the note for the plan. */
    public Note requireIncompleteAccepted(String problem) {
        if (!allows(Permission.INCOMPLETE_BACKUP)) {
            throw new Refusal(
                    problem, Remedy.of("Use a complete backup, or accept what this one has.", Action.ALLOW_INCOMPLETE));
        }
        return Note.risk(problem);
    }

    public boolean acceptsLoss() {
        return allows(Permission.LOSS);
    }

    public boolean replaces() {
        return ifExists == IfExists.REPLACE;
    }

    public boolean appends() {
        return ifExists == IfExists.APPEND;
    }

    public boolean keepsLiveRows() {
        return ifNoRows == IfNoRows.KEEP_LIVE_ROWS;
    }

    public boolean removesTtls() {
        return ifExpired == IfExpired.REMOVE_TTL;
    }

    public boolean dropsExpiredRows() {
        return ifExpired == IfExpired.DROP_ROWS;
    }

    private static void requireNotBoth(Collection<Action> actions, Action one, Action other, String problem) {
        if (actions.contains(one) && actions.contains(other)) {
            throw new BadInput(problem, Remedy.of("Choose one of the two.", one, other));
        }
    }
}
