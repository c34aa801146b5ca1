package dev.steward.meltano.edit;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plans to put states, or single streams, back to what they were earlier. */
public final class StateRewinds {
    /** The bookmark keys that hold a position in the source's change log. */
    private static final Set<String> LOG_POSITIONS = Set.of("lsn", "scn", "log_pos", "gtid", "token");

    private static final Note LOADS_AGAIN = Note.info(
            "The next run loads everything after these bookmarks again. A table that still has some of those rows gets them twice, unless its loader or its engine removes duplicates.");

    private final EarlierStates earlier;
    private final States states;
    private final StatePlanner planner;

    StateRewinds(EarlierStates earlier, States states, StatePlanner planner) {
        this.earlier = earlier;
        this.states = states;
        this.planner = planner;
    }

    /**
     * Puts back whole states, or only some of their streams.
     *
     * @param ids none for all of the earlier states
     * @param streams none for whole states. Each stream goes back in every chosen state that has it, or had it earlier.
     */
    public Plan plan(Set<String> ids, List<String> streams) {
        List<State> chosen = new TreeSet<>(ids.isEmpty() ? earlier.byId().keySet() : ids)
                .stream().map(earlier::get).toList();
        States.Batch live = states.read(chosen.stream().map(State::stateId).collect(toSet()));
        Plan plan =
                streams.isEmpty() ? whole(chosen, live.requireAll()) : streams(having(streams, chosen, live.found()));
        return !ids.isEmpty() || earlier.tooLarge().isEmpty()
                ? plan
                : plan.leaving(new Failure(
                        "These states were too large to be saved in " + earlier.origin() + ", and have not changed: "
                                + Amounts.some(earlier.tooLarge()) + ".",
                        "Use Meltano's own meltano state command for them."));
    }

    /** Puts back these streams of each state. Its other streams stay as they are now. */
    public Plan streams(Map<String, List<String>> byState) {
        Map<String, StoredState> live = states.read(byState.keySet()).requireAll();
        var changes = new ArrayList<StateChange>();
        var moved = new ArrayList<MovedStream>();
        byState.forEach((id, streams) -> {
            StoredState before = live.get(id);
            ObjectNode target =
                    before == null ? JsonWriter.object() : before.state().effective();
            ObjectNode then = Bookmark.holderIn(earlier.get(id).effective());
            ObjectNode now = StreamEdits.writableBookmarks(id, target);
            List<MovedStream> own = streams.stream()
                    .map(stream -> new MovedStream(id, stream, bookmarkIn(then, stream), bookmarkIn(now, stream)))
                    .filter(MovedStream::hasMoved)
                    .toList();
            for (MovedStream stream : own) {
                Optional.ofNullable(stream.earlier())
                        .ifPresentOrElse(
                                old -> now.set(stream.stream(), old.content()), () -> now.remove(stream.stream()));
            }
            moved.addAll(own);
            changes.add(
                    StateChange.to(before != null && own.isEmpty() ? before.state() : State.of(id, target), before));
        });
        var notes = new ArrayList<>(notesOn(moved));
        if (changes.stream().anyMatch(StateRewinds::mergesHalves)) {
            notes.add(StreamEdits.HALVES_MERGED);
        }
        List<String> names =
                byState.values().stream().flatMap(List::stream).distinct().toList();
        String subject = StreamEdits.subjectOf(names) + " in " + StateEdits.subjectOf(List.copyOf(byState.keySet()));
        return planner.plan("Rewind " + subject + " to " + earlier.origin(), changes, notes);
    }

    private Plan whole(List<State> chosen, Map<String, StoredState> live) {
        String subject =
                StateEdits.subjectOf(chosen.stream().map(State::stateId).toList());
        List<Note> notes = notesOn(MovedStream.between(earlier, live));
        return planner.plan(
                "Restore " + subject + " from " + earlier.origin(), StateChange.toEach(chosen, live), notes);
    }

    private Map<String, List<String>> having(List<String> streams, List<State> chosen, Map<String, StoredState> live) {
        var byState = new TreeMap<String, List<String>>();
        var unknown = new TreeSet<>(streams);
        for (State old : chosen) {
            var known = new HashSet<>(MovedStream.bookmarksOf(old).keySet());
            Optional.ofNullable(live.get(old.stateId()))
                    .ifPresent(row ->
                            known.addAll(MovedStream.bookmarksOf(row.state()).keySet()));
            List<String> own =
                    streams.stream().distinct().filter(known::contains).toList();
            if (!own.isEmpty()) {
                byState.put(old.stateId(), own);
                own.forEach(unknown::remove);
            }
        }
        if (!unknown.isEmpty()) {
            throw new Failure(
                    "None of the chosen states in " + earlier.origin() + " has a bookmark for "
                            + Amounts.some(List.copyOf(unknown)) + ".",
                    "Nothing was changed. The names of streams are case-sensitive.");
        }
        return byState;
    }

    private List<Note> notesOn(List<MovedStream> moved) {
        var notes = new ArrayList<>(earlier.notes());
        if (!moved.isEmpty()) {
            notes.add(LOADS_AGAIN);
        }
        List<String> removed = namesOf(moved, stream -> stream.earlier() == null);
        if (!removed.isEmpty()) {
            notes.add(Note.warning("These streams have no bookmark in " + earlier.origin()
                    + ", so the next run loads them from the start: " + Amounts.some(removed) + "."));
        }
        List<String> logged = namesOf(
                moved,
                stream -> stream.earlier() != null
                        && LOG_POSITIONS.contains(stream.earlier().measure()));
        if (!logged.isEmpty()) {
            notes.add(
                    Note.warning(
                            "These streams read the source's change log: " + Amounts.some(logged)
                                    + ". The source must still have the log from the earlier position, which a PostgreSQL replication slot usually does not. Otherwise reset the stream."));
        }
        return notes;
    }

    private static List<String> namesOf(List<MovedStream> moved, Predicate<MovedStream> wanted) {
        return moved.stream().filter(wanted).map(MovedStream::stream).distinct().toList();
    }

    private static boolean mergesHalves(StateChange change) {
        StoredState before = change.before();
        return before != null
                && !change.keepsContents()
                && !before.state().partialJson().isEmpty();
    }

    private static @Nullable Bookmark bookmarkIn(ObjectNode bookmarks, String stream) {
        return bookmarks.has(stream) ? new Bookmark(stream, bookmarks.path(stream)) : null;
    }
}
