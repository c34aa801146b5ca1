package dev.steward.meltano.edit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.state.State;
import dev.steward.storage.TextFile;
import java.nio.file.Path;

/** A state as a person typed or saved it. */
public final class StateInput {
    private StateInput() {}

    /**
     * Parses a state, which must be a JSON object.
     *
     * @param source names the text in a message: a file name, or "The text"
     */
    public static ObjectNode parse(String text, String source) {
        try {
            if (JsonReader.read(text, State.DEEPEST) instanceof ObjectNode object) {
                return object;
            }
            throw new BadInput(
                    source + " is not a JSON object.", "A state looks like {\"singer_state\": {\"bookmarks\": {…}}}.");
        } catch (InvalidJson e) {
            throw e.in(source);
        }
    }

    public static ObjectNode read(Path file) {
        return parse(TextFile.read(file, StateImport.LARGEST_FILE), file.toString());
    }

    public static ObjectNode requireWrapped(ObjectNode state) {
        if (!state.has(State.WRAPPER)) {
            throw new Refusal(
                    "The state has no singer_state key, so the tap would get no state.",
                    "Wrap it: {\"singer_state\": {…}}. To use a file in another format as it is, import the file.");
        }
        if (!state.path(State.WRAPPER).isObject()) {
            throw new Refusal(
                    "singer_state is not an object, so no tap could use it.",
                    "For an empty state, write {\"singer_state\": {}}.");
        }
        return state;
    }
}
