package dev.steward.meltano.state;

import static java.util.Objects.requireNonNull;

import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.text.LineDiff;
import org.jspecify.annotations.Nullable;

/** States laid out for people. Text that is not JSON is shown as it is. */
public final class StateText {
    private StateText() {}

    public static String ofHalf(@Nullable String half) {
        try {
            return JsonWriter.readable(JsonReader.read(half == null || half.isEmpty() ? "{}" : half, State.DEEPEST));
        } catch (InvalidJson e) {
            return requireNonNull(half);
        }
    }

    /** Between the effective states where they differ, or else between the halves. Null is a state that does not exist. */
    public static String diff(@Nullable State before, @Nullable State after) {
        String diff = LineDiff.between(effective(before), effective(after));
        return diff.isEmpty() && before != null && after != null
                ? LineDiff.between(halves(before), halves(after))
                : diff;
    }

    /** What to start editing from: the effective state, or as much of a broken one as can be saved. */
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
