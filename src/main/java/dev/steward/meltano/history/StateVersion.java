package dev.steward.meltano.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StoredState;
import dev.steward.storage.Digests;

/**
 * A version of a state that Steward has seen.
 *
 * @param why the reason that it was kept
 */
public record StateVersion(StoredState row, String why) {
    public static final String CURRENT = "Current";

    /** A short ID made from the contents and the time, so it is the same in every file that has this version. */
    public String id() {
        State state = row.state();
        String whole = JsonWriter.compact(JsonWriter.array()
                .add(row.updatedAt().toString())
                .add(state.completed())
                .add(state.partial()));
        return Digests.sha256Of(whole.getBytes(UTF_8)).substring(0, 12);
    }
}
