package dev.steward.meltano.edit;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.history.Snapshots;
import dev.steward.meltano.history.StateFile;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateSource;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.Overlay;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StateSummary;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans changes to whole states. The results are the same as Meltano's, except that Steward refuses where Meltano would
 * lose data.
 */
public final class StateEdits {
    private final States states;
    private final StatePlanner planner;
    private final StateSource source;

    public StateEdits(Server server, StateTables tables, StateHistory history, Job job) {
        job.begin("Planning the change");
        Session session = server.pinnedSession(job);
        states = new States(session, tables);
        source = StateSource.of(session, tables);
        planner = new StatePlanner(session, source, history);
    }

    public StreamEdits streams() {
        return new StreamEdits(states, planner);
    }

    public StateRewinds backTo(EarlierStates earlier) {
        return new StateRewinds(earlier, states, planner);
    }

    /** Replaces both halves, whatever they hold now. */
    public Plan set(String stateId, ObjectNode whole) {
        return replace("Set " + stateId, stateId, states.find(stateId).orElse(null), whole);
    }

    /**
     * Replaces both halves, and refuses if the row has changed since the user opened it.
     *
     * @param shown null for a new state
     */
    public Plan edit(String stateId, @Nullable StoredState shown, ObjectNode whole) {
        if (!Objects.equals(states.find(stateId).orElse(null), shown)) {
            throw shown == null
                    ? new Refusal("There is a state " + stateId + " already.", "Choose another ID, or edit that state.")
                    : WriteStates.changedSinceShown(List.of(stateId));
        }
        return replace((shown == null ? "Create " : "Edit ") + stateId, stateId, shown, whole);
    }

    /**
     * Saves an edit although the state changed after the user opened it. The diff starts from what the server holds
     * now.
     */
    public Plan overwrite(String stateId, ObjectNode whole) {
        State after = State.of(stateId, StateInput.requireWrapped(whole));
        StoredState newer = states.find(stateId).orElse(null);
        Note risk = Note.risk(
                "The state has changed since you opened it. Your text overwrites the newer version, which stays in the state's history.");
        return planner.planFixingFutureDate("Edit " + stateId, StateChange.to(after, newer), List.of(risk));
    }

    /** Merges the input into the partial half. */
    public Plan merge(String stateId, ObjectNode input) {
        return merge("Merge into " + stateId, stateId, input);
    }

    public Plan mergeFrom(String sourceId, String stateId) {
        requireDistinct(sourceId, stateId);
        ObjectNode input = states.get(sourceId).state().effective();
        return merge("Merge " + sourceId + " into " + stateId, stateId, input);
    }

    public Plan copy(String from, String to) {
        return transfer("Copy", from, to, false);
    }

    public Plan move(String from, String to) {
        return transfer("Move", from, to, true);
    }

    public Plan clear(Set<String> ids) {
        SortedMap<String, StoredState> rows = states.read(ids).requireAll();
        List<String> absent =
                ids.stream().filter(id -> !rows.containsKey(id)).sorted().toList();
        String problem = "There is no state " + Amounts.some(absent) + ".";
        if (!absent.isEmpty() && !rows.isEmpty()) {
            throw new Refusal(problem, "Nothing was changed. Correct these IDs, or leave them out.");
        }
        return clear(rows, absent.isEmpty() ? List.of() : List.of(Note.warning(problem)));
    }

    public Plan clearMatching(String glob) {
        SortedMap<String, StoredState> rows =
                states.readMatching(IdFilter.glob(glob)).requireAll();
        return clear(rows, rows.isEmpty() ? List.of(Note.warning("No state matches " + glob + ".")) : List.of());
    }

    /** Writes these states exactly as given, and leaves all others alone. Suspicious contents only cause a warning. */
    public Plan put(String title, Collection<State> wanted) {
        return put(title, wanted, List.of());
    }

    /** Imports some or all of what was read. */
    public Plan importStates(StateImport read, List<State> chosen) {
        Note shape = Note.info("Read as " + read.shape().words() + ". Other states stay as they are.");
        return put(read.title(), chosen, List.of(shape));
    }

    public Plan rollBack(StateVersion version) {
        StoredState old = version.row();
        return put("Roll " + old.stateId() + " back to " + Times.exact(old.updatedAt()), List.of(old.state()));
    }

    /** Restores the states with these IDs. If no ID is given, restores every state in the snapshot. */
    public Plan restore(StateFile snapshot, Set<String> ids) {
        SortedMap<String, StoredState> saved = snapshot.rows();
        String name = Snapshots.nameOf(snapshot);
        List<String> absent =
                ids.stream().filter(id -> !saved.containsKey(id)).sorted().toList();
        if (!absent.isEmpty()) {
            throw new Failure(
                    "Snapshot " + name + " does not hold " + Amounts.some(absent) + ".", "IDs are case-sensitive.");
        }
        var notes = new ArrayList<Note>();
        if (!source.wrote(snapshot)) {
            notes.add(Note.warning("The snapshot was taken from another server or table: "
                    + snapshot.header().tables().states() + " at "
                    + snapshot.header().address() + "."));
        }
        List<String> newer = ids.isEmpty()
                ? states.list().stream()
                        .map(StateSummary::stateId)
                        .filter(id -> !saved.containsKey(id))
                        .toList()
                : List.of();
        if (!newer.isEmpty()) {
            notes.add(Note.info(
                    "These states are not in the snapshot and will not change: " + Amounts.some(newer) + "."));
        }
        List<State> wanted = saved.values().stream()
                .map(StoredState::state)
                .filter(state -> ids.isEmpty() || ids.contains(state.stateId()))
                .toList();
        String subject = subjectOf(wanted.stream().map(State::stateId).toList());
        return put("Restore " + subject + " from snapshot " + name, wanted, notes);
    }

    private Plan put(String title, Collection<State> wanted, List<Note> given) {
        Set<String> ids = wanted.stream().map(State::stateId).collect(toSet());
        return planner.plan(title, StateChange.toEach(wanted, states.read(ids).requireAll()), given);
    }

    private Plan replace(String title, String stateId, @Nullable StoredState before, ObjectNode whole) {
        State after = State.of(requireNamed(stateId), StateInput.requireWrapped(whole));
        return planner.planFixingFutureDate(title, StateChange.to(after, before), List.of());
    }

    private Plan merge(String title, String stateId, ObjectNode input) {
        StoredState before = states.find(stateId).orElse(null);
        State old = before == null ? new State(requireNamed(stateId), null, null) : before.state();
        Consumer<String> refuse = path -> {
            throw new Refusal(
                    "The merge would put an object at " + path
                            + ", where the state has a value that is not an object. Meltano could not read the result.",
                    "Nothing was changed. Edit or set the whole state instead.");
        };
        ObjectNode partial = Overlay.onto(old.partialJson(), StateInput.requireWrapped(input), refuse);
        Overlay.onto(old.completedJson(), partial, refuse);
        return planner.plan(
                title, List.of(StateChange.to(State.of(stateId, old.completedJson(), partial), before)), List.of());
    }

    private Plan transfer(String verb, String from, String to, boolean deleteSource) {
        requireDistinct(from, to);
        StoredState original = states.get(from);
        StoredState overwritten = states.find(to).orElse(null);
        var changes = new ArrayList<>(
                List.of(StateChange.to(State.of(to, original.state().effective()), overwritten)));
        if (deleteSource) {
            changes.add(StateChange.deleting(original));
        }
        Note note = overwritten == null
                ? Note.info("There is no state " + to + " yet.")
                : Note.warning(to + " exists already and will be replaced.");
        return planner.plan(verb + " " + from + " to " + to, changes, List.of(note));
    }

    private Plan clear(SortedMap<String, StoredState> rows, List<Note> given) {
        var notes = new ArrayList<>(given);
        if (!rows.keySet().stream().allMatch(StateName::isThrowAway)) {
            notes.add(Note.warning("A pipeline without a state loads everything again."));
        }
        return planner.plan(
                "Clear " + subjectOf(List.copyOf(rows.keySet())),
                rows.values().stream().map(StateChange::deleting).toList(),
                notes);
    }

    static String subjectOf(List<String> ids) {
        return ids.size() == 1 ? ids.get(0) : Amounts.count(ids.size(), "state");
    }

    /** An unset shell variable gives an empty ID. */
    private static String requireNamed(String stateId) {
        if (stateId.isBlank()) {
            throw new BadInput("The state ID is empty.", "Nothing was changed. Name the state.");
        }
        return stateId;
    }

    static void requireDistinct(String from, String to) {
        requireNamed(to);
        if (from.equals(to)) {
            throw new Refusal(
                    "The source and the target are both " + from + ".", "Nothing was changed. Name another target.");
        }
    }
}
