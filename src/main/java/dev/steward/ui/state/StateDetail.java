package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import dev.steward.meltano.state.UnreadableState;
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
                    JsonWriter.readable(stored.state().effective()),
                    StateText.ofHalf(stored.state().completed()),
                    StateText.ofHalf(stored.state().partial()),
                    null);
        } catch (UnreadableState problem) {
            return new StateDetail(
                    stored,
                    "",
                    StateText.ofHalf(stored.state().completed()),
                    StateText.ofHalf(stored.state().partial()),
                    problem);
        }
    }
}
