package dev.steward.ui.state;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StoredState;
import dev.steward.meltano.UnreadableState;
import org.jspecify.annotations.Nullable;

/**
 * One state, laid out for reading.
 *
 * @param problem why there is no effective state; the halves are then as stored
 */
public record StateDetail(
        StoredState stored,
        String effective,
        String completed,
        String partial,
        @Nullable Failure problem) {
    static StateDetail of(StoredState stored) {
        try {
            return new StateDetail(
                    stored,
                    JsonWriter.readable(stored.effective()),
                    laidOut(stored.completed()),
                    laidOut(stored.partial()),
                    null);
        } catch (UnreadableState problem) {
            return new StateDetail(stored, "", laidOut(stored.completed()), laidOut(stored.partial()), problem);
        }
    }

    private static String laidOut(@Nullable String half) {
        try {
            return JsonWriter.readable(JsonReader.read(half == null || half.isEmpty() ? "{}" : half));
        } catch (InvalidJson e) {
            return requireNonNull(half);
        }
    }
}
