package dev.steward.meltano.edit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Plans changes to single streams. Each works on the effective state and stores it as the completed half, because a
 * bookmark left in the other half would still reach the tap.
 */
public final class StreamEdits {
    static final Note HALVES_MERGED =
            Note.info("The partial half of the state is also merged into its completed half.");

    private final States states;
    private final StatePlanner planner;

    StreamEdits(States states, StatePlanner planner) {
        this.states = states;
        this.planner = planner;
    }

    public Plan reset(String stateId, List<String> streams) {
        StoredState before = states.get(stateId);
        ObjectNode effective = before.state().effective();
        streams.forEach(stream -> bookmarkOf(stateId, effective, stream));
        Bookmark.holderIn(effective).remove(streams);
        return plan(
                "Reset " + subjectOf(streams) + " in " + stateId,
                StateChange.to(State.of(stateId, effective), before),
                List.of(Note.info("The next run loads " + Amounts.some(streams)
                        + " from the start. The other streams keep their bookmarks.")));
    }

    /**
     * Plans to move a stream's bookmark to the value.
     *
     * @param key a key within the bookmark; empty for the key that most likely holds its position
     */
    public Plan rewind(String stateId, String stream, String key, String value) {
        StoredState before = states.get(stateId);
        ObjectNode effective = before.state().effective();
        List<Note> notes = Rewind.apply(bookmarkOf(stateId, effective, stream), key, value);
        return plan("Rewind " + stream + " in " + stateId, StateChange.to(State.of(stateId, effective), before), notes);
    }

    /**
     * Each bookmark replaces the target's bookmark as a whole. A mixture of the two would be a position that no run has
     * reached.
     */
    public Plan merge(String from, String to, List<String> streams) {
        StateEdits.requireDistinct(from, to);
        ObjectNode source = states.get(from).state().effective();
        StoredState before = states.find(to).orElse(null);
        ObjectNode target =
                before == null ? JsonWriter.object() : before.state().effective();
        ObjectNode bookmarks = writableBookmarks(to, target);
        streams.forEach(
                stream -> bookmarks.set(stream, bookmarkOf(from, source, stream).content()));
        return plan(
                "Copy " + subjectOf(streams) + " from " + from + " to " + to,
                StateChange.to(State.of(to, target), before),
                List.of());
    }

    /** Returns the object that holds the state's bookmarks, and adds it to the state if there is none. */
    static ObjectNode writableBookmarks(String stateId, ObjectNode effective) {
        if (!effective.isEmpty()) {
            StateInput.requireWrapped(effective);
        }
        JsonNode existing = effective.path(State.WRAPPER).path("bookmarks");
        if (!existing.isObject() && !existing.isMissingNode() && !existing.isNull()) {
            throw new Refusal(
                    "The bookmarks of " + stateId + " are not a JSON object.",
                    "Nothing was changed. Edit that state instead.");
        }
        return effective.withObjectProperty(State.WRAPPER).withObjectProperty("bookmarks");
    }

    private Plan plan(String title, StateChange change, List<Note> given) {
        var notes = new ArrayList<>(given);
        StoredState before = change.before();
        if (before != null && !before.state().partialJson().isEmpty()) {
            notes.add(HALVES_MERGED);
        }
        return planner.planFixingFutureDate(title, change, notes);
    }

    private static Bookmark bookmarkOf(String stateId, ObjectNode effective, String stream) {
        ObjectNode all = Bookmark.holderIn(effective);
        if (!all.has(stream)) {
            List<String> known = all.propertyStream().map(Map.Entry::getKey).toList();
            throw new Failure(
                    stateId + " has no bookmark for the stream " + stream + ".",
                    known.isEmpty()
                            ? "The state has no bookmarks under singer_state.bookmarks."
                            : "The state has bookmarks for these streams: " + Amounts.some(known) + ".");
        }
        return new Bookmark(stream, all.path(stream));
    }

    static String subjectOf(List<String> streams) {
        return streams.size() == 1 ? streams.get(0) : Amounts.count(streams.size(), "stream");
    }
}
