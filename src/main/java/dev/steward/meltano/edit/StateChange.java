package dev.steward.meltano.edit;

import dev.steward.journal.Change;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A planned change to one state.
 *
 * @param before the row that the user was shown; null if there was none
 * @param after null to delete it
 */
record StateChange(
        String stateId,
        @Nullable StoredState before,
        @Nullable State after) {
    static StateChange to(State after, @Nullable StoredState before) {
        return new StateChange(after.stateId(), before, after);
    }

    static List<StateChange> toEach(Collection<State> wanted, Map<String, StoredState> rows) {
        return wanted.stream()
                .map(state -> to(state, rows.get(state.stateId())))
                .toList();
    }

    static List<String> idsOf(List<StateChange> changes, Predicate<StateChange> wanted) {
        return changes.stream().filter(wanted).map(StateChange::stateId).toList();
    }

    static StateChange deleting(StoredState before) {
        return new StateChange(before.stateId(), before, null);
    }

    boolean keepsContents() {
        if (before == null) {
            return after == null;
        }
        return after != null && before.state().meansTheSameAs(after);
    }

    boolean replacesFutureRow(Instant now) {
        return before != null && after != null && StateFlag.isInFuture(before.updatedAt(), now);
    }

    /** Whether the row, as read from the server, shows this change. */
    boolean isDoneIn(@Nullable StoredState row) {
        return row == null ? after == null : row.state().equals(after) && !row.equals(before);
    }

    Change forReview(boolean applied) {
        Change.Kind kind = !applied
                ? Change.Kind.UNCHANGED
                : before == null ? Change.Kind.NEW : after == null ? Change.Kind.REMOVED : Change.Kind.CHANGED;
        return new Change(
                stateId, kind, () -> applied ? StateText.diff(before == null ? null : before.state(), after) : "");
    }
}
