package dev.steward.restore.request;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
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
        return Optional.ofNullable(
                switch (action) {
                    case SCHEMA_ONLY -> new RestoreOptions(true, ifExists, ifNoRows, ifExpired, ifPending, permissions);
                    case REPLACE -> with(IfExists.REPLACE);
                    case APPEND -> with(IfExists.APPEND);
                    case KEEP_ROWS -> with(IfNoRows.KEEP_LIVE_ROWS);
                    case EMPTY -> with(IfNoRows.EMPTY);
                    case WITHOUT_TTL -> with(IfExpired.REMOVE_TTL);
                    case DROP_EXPIRED -> with(IfExpired.DROP_ROWS);
                    case APPLY_PENDING -> with(IfPending.APPLY);
                    case SKIP_PENDING -> with(IfPending.SKIP);
                    case ALLOW_INCOMPLETE -> allowing(Permission.INCOMPLETE_BACKUP);
                    case WITH_DEPENDENCIES -> allowing(Permission.DEPENDENCIES);
                    case MERGE_SHARDS -> allowing(Permission.MERGED_SHARDS);
                    case OTHER_SHARD -> allowing(Permission.CHOSEN_SHARD);
                    case ACCEPT_LOSS -> allowing(Permission.LOSS);
                    case START_STREAMS -> allowing(Permission.STREAMS);
                    case ACCOUNTS -> allowing(Permission.ACCOUNTS);
                    case OVERWRITE_ACCOUNTS -> allowing(Permission.ACCOUNTS).allowing(Permission.OVERWRITE_ACCOUNTS);
                    case NO_FINGERPRINT -> allowing(Permission.NO_FINGERPRINT);
                    default -> null;
                });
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

    private RestoreOptions with(IfExists answer) {
        return new RestoreOptions(schemaOnly, answer, ifNoRows, ifExpired, ifPending, permissions);
    }

    private RestoreOptions with(IfNoRows answer) {
        return new RestoreOptions(schemaOnly, ifExists, answer, ifExpired, ifPending, permissions);
    }

    private RestoreOptions with(IfExpired answer) {
        return new RestoreOptions(schemaOnly, ifExists, ifNoRows, answer, ifPending, permissions);
    }

    private RestoreOptions with(IfPending answer) {
        return new RestoreOptions(schemaOnly, ifExists, ifNoRows, ifExpired, answer, permissions);
    }

    private static void requireNotBoth(Collection<Action> actions, Action one, Action other, String problem) {
        if (actions.contains(one) && actions.contains(other)) {
            throw new BadInput(problem, Remedy.of("Choose one of the two.", one, other));
        }
    }
}
