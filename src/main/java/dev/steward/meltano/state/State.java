package dev.steward.meltano.state;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.text.Utf8;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a row holds: both halves, exactly as text. A half that is null or empty counts as {@code {}}. */
public record State(
        String stateId,
        @Nullable String completed,
        @Nullable String partial) {
    /** The key under which Meltano keeps what a tap receives. */
    public static final String WRAPPER = "singer_state";

    /** The size limit in bytes, for both halves together. */
    public static final int LARGEST = 20_000_000;

    public static final int DEEPEST = 256;

    /** Formats the JSON as Meltano does, and stores an empty half as NULL. */
    public static State of(String stateId, ObjectNode completed, ObjectNode partial) {
        return new State(stateId, textOf(completed), textOf(partial));
    }

    /** Stores the JSON as the completed half, with no partial half. */
    public static State of(String stateId, ObjectNode whole) {
        return of(stateId, whole, JsonWriter.object());
    }

    /** The part of an effective state that the tap receives. */
    public static JsonNode forTap(ObjectNode effective) {
        return requireNonNullElse(effective.get(WRAPPER), JsonWriter.object());
    }

    public ObjectNode completedJson() {
        return parse("completed", completed);
    }

    public ObjectNode partialJson() {
        return parse("partial", partial);
    }

    /**
     * The state that a run would start from: the partial half merged over the completed half.
     *
     * @throws UnreadableState where Meltano would fail too
     */
    public ObjectNode effective() {
        return Overlay.onto(completedJson(), partialJson(), path -> {
            throw new UnreadableState(
                    stateId, path + " is an object in its partial half and something else in its completed half");
        });
    }

    /** Whether both hold the same JSON in the same order, however it is spaced and escaped. */
    public boolean meansTheSameAs(State other) {
        try {
            return equals(other) || respelled().equals(other.respelled());
        } catch (UnreadableState differentText) {
            return false;
        }
    }

    public Optional<StateFlag> fault() {
        try {
            ObjectNode effective = effective();
            JsonNode wrapped = effective.path(WRAPPER);
            if (!effective.isEmpty() && !wrapped.isObject()) {
                return Optional.of(StateFlag.UNWRAPPED);
            }
            Predicate<JsonNode> isEmpty = value -> value.isNull() || (value.isContainerNode() && value.isEmpty());
            return wrapped.valueStream().allMatch(isEmpty) ? Optional.of(StateFlag.EMPTY) : Optional.empty();
        } catch (UnreadableState e) {
            return Optional.of(StateFlag.UNREADABLE);
        }
    }

    /** The size in characters. Steward writes only ASCII, so for its own states this is also the size in bytes. */
    public long size() {
        return (long) requireNonNullElse(completed, "").length()
                + requireNonNullElse(partial, "").length();
    }

    private State respelled() {
        return of(stateId, completedJson(), partialJson());
    }

    private static @Nullable String textOf(ObjectNode half) {
        return half.isEmpty() ? null : JsonWriter.spaced(half);
    }

    private ObjectNode parse(String name, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return JsonWriter.object();
        }
        if (!Utf8.isWellFormed(text)) {
            throw new UnreadableState(stateId, "its " + name + " half is not UTF-8");
        }
        try {
            if (JsonReader.read(text, DEEPEST) instanceof ObjectNode object) {
                return object;
            }
            throw new UnreadableState(stateId, "its " + name + " half is not a JSON object");
        } catch (InvalidJson e) {
            throw new UnreadableState(stateId, "its " + name + " half is not JSON, because " + e.reason());
        }
    }
}
