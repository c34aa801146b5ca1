package dev.steward.meltano.edit;

import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.meltano.state.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All states as they were at one time, such as in a backup.
 *
 * @param origin where they come from, for use in a sentence: "backup nightly"
 * @param tooLarge the IDs of the states that existed and are not among these
 * @param notes what to know before any of them is put back
 */
public record EarlierStates(String origin, Map<String, State> byId, List<String> tooLarge, List<Note> notes) {
    /** Fails if a state is not among these. */
    State get(String stateId) {
        return Optional.ofNullable(byId.get(stateId))
                .orElseThrow(() -> new Failure(
                        "There is no state " + stateId + " in " + origin + ".",
                        tooLarge.contains(stateId)
                                ? "The state was too large to be saved."
                                : "IDs are case-sensitive."));
    }
}
