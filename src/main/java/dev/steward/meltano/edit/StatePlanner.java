package dev.steward.meltano.edit;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateSource;
import dev.steward.meltano.lock.WriteLock;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Turns changes of states into one plan, with one lock, a diff for each state, and warnings. */
record StatePlanner(Session session, StateSource source, StateHistory history) {

    /**
     * A running pipeline writes its state every few minutes, so a write this recent suggests that a run is under way.
     */
    private static final Duration RECENT = Duration.ofMinutes(5);

    /** A change that would leave the contents as they are is listed in the plan, but not made. */
    Plan plan(String title, List<StateChange> wanted, List<Note> notes) {
        return plan(title, wanted, notes, (change, now) -> !change.keepsContents());
    }

    /** Also rewrites unchanged contents if the row is dated in the future, because that corrects the date. */
    Plan planFixingFutureDate(String title, StateChange wanted, List<Note> notes) {
        BiPredicate<StateChange, Instant> isNeeded =
                (change, now) -> !change.keepsContents() || change.replacesFutureRow(now);
        return plan(title, List.of(wanted), notes, isNeeded);
    }

    private Plan plan(
            String title, List<StateChange> wanted, List<Note> given, BiPredicate<StateChange, Instant> isNeeded) {
        Instant now = session.now();
        var needed = new ArrayList<StateChange>();
        var review = new ArrayList<Change>();
        for (StateChange change : wanted) {
            boolean applied = isNeeded.test(change, now);
            review.add(change.forReview(applied));
            if (applied) {
                needed.add(requireStorable(change));
            }
        }
        review.sort(Comparator.comparing(Change::kind));
        var notes = new ArrayList<>(given);
        if (needed.isEmpty()) {
            notes.add(
                    Note.info("The states on the server already have these contents, so there is nothing to change."));
            return new Plan(title, session.serverId(), List.of(), notes).changing(review);
        }
        var lock = new WriteLock(
                source.tables(), needed.stream().map(StateChange::stateId).collect(toSet()));
        lock.refusalIfBlocked(session).ifPresent(refusal -> notes.add(Note.warning(refusal)));
        notes.addAll(faultWarnings(needed));
        notes.addAll(warningsOn(needed, now));
        return new Plan(title, session.serverId(), List.of(new WriteStates(title, source, history, needed, now)), notes)
                .changing(review)
                .guardedBy(lock);
    }

    private List<Note> warningsOn(List<StateChange> changes, Instant now) {
        var notes = new ArrayList<Note>();
        List<String> future = StateChange.idsOf(changes, change -> change.replacesFutureRow(now));
        if (!future.isEmpty()) {
            notes.add(
                    Note.warning(
                            "Dated in the future: " + Amounts.some(future)
                                    + ". Steward deletes each row with a future date before it writes the new row. A run that starts between these two steps finds an older state or no state."));
        }
        List<StoredState> recent = changes.stream()
                .map(StateChange::before)
                .filter(Objects::nonNull)
                .filter(row ->
                        row.updatedAt().isAfter(now.minus(RECENT)) && !StateFlag.isInFuture(row.updatedAt(), now))
                .toList();
        Set<State> own = recent.isEmpty() ? Set.of() : history.writtenWithin(source, RECENT);
        List<String> live = recent.stream()
                .filter(row -> !own.contains(row.state()))
                .map(StoredState::stateId)
                .toList();
        if (!live.isEmpty()) {
            notes.add(
                    Note.warning(
                            "A run may be under way: " + Amounts.some(live) + (live.size() == 1 ? " was" : " were")
                                    + " written within the last 5 minutes. A run reads its state only at its start, and its next bookmark overwrites this change. Pause the pipeline first."));
        }
        return notes;
    }

    private static List<Note> faultWarnings(List<StateChange> changes) {
        var idsByFault = new EnumMap<StateFlag, List<String>>(StateFlag.class);
        changes.forEach(change -> Optional.ofNullable(change.after())
                .flatMap(State::fault)
                .ifPresent(fault -> idsByFault
                        .computeIfAbsent(fault, absent -> new ArrayList<>())
                        .add(change.stateId())));
        return idsByFault.entrySet().stream()
                .map(fault -> Note.warning(Amounts.some(fault.getValue()) + " will be "
                        + fault.getKey().word() + ". " + fault.getKey().meaning()))
                .toList();
    }

    private static StateChange requireStorable(StateChange change) {
        State after = change.after();
        if (after != null && after.size() > State.LARGEST) {
            throw new Refusal(
                    change.stateId() + " would have " + Amounts.bytes(after.size()) + ", over the limit of "
                            + Amounts.bytes(State.LARGEST) + " for a state.",
                    "Nothing was changed. Use Meltano's own meltano state command for this state.");
        }
        return change;
    }
}
