package dev.steward.meltano.state;

import static java.util.Objects.requireNonNull;

import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.text.LineDiff;
import org.jspecify.annotations.Nullable;

/** Formats states for display. Text that is not JSON is shown as it is. */
public final class StateText {
    private StateText() {}

    public static String ofHalf(@Nullable String half) {
        try {
            return JsonWriter.readable(JsonReader.read(half == null || half.isEmpty() ? "{}" : half, State.DEEPEST));
        } catch (InvalidJson e) {
            return requireNonNull(half);
        }
    }

    /** Compares the effective states or, if those are equal, the halves. Null means that the state does not exist. */
    public static String diff(@Nullable State before, @Nullable State after) {
        String diff = LineDiff.between(effective(before), effective(after));
        return diff.isEmpty() && before != null && after != null
                ? LineDiff.between(halves(before), halves(after))
                : diff;
    }

    /** The text that the editor starts with: the effective state, or as much of a broken state as can be recovered. */
    public static String draft(State state) {
        try {
            return JsonWriter.readable(Overlay.onto(state.completedJson(), state.partialJson(), path -> {}));
        } catch (UnreadableState e) {
            return ofHalf(isBlank(state.completed()) ? state.partial() : state.completed());
        }
    }

    private static String effective(@Nullable State state) {
        try {
            return state == null ? "" : JsonWriter.readable(state.effective());
        } catch (UnreadableState e) {
            return isBlank(requireNonNull(state).partial()) ? ofHalf(state.completed()) : halves(state);
        }
    }

    private static String halves(State state) {
        return "completed: " + ofHalf(state.completed()) + "\npartial: " + ofHalf(state.partial());
    }

    private static boolean isBlank(@Nullable String half) {
        return half == null || half.isEmpty();
    }
}
