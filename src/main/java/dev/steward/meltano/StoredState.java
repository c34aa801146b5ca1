package dev.steward.meltano;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A state's row, with both halves exactly as stored. */
public record StoredState(
        String stateId,
        @Nullable String completed,
        @Nullable String partial,
        Instant updatedAt) {
    /**
     * What a run would start from: the partial half laid over the completed one.
     *
     * @throws UnreadableState where Meltano would fail too
     */
    public ObjectNode effective() {
        ObjectNode effective = half("completed", completed);
        layOver(effective, half("partial", partial), "");
        return effective;
    }

    private ObjectNode half(String name, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return JsonWriter.object();
        }
        try {
            if (JsonReader.read(text) instanceof ObjectNode object) {
                return object;
            }
            throw new UnreadableState(stateId, "its " + name + " half is not a JSON object");
        } catch (InvalidJson e) {
            throw new UnreadableState(stateId, "its " + name + " half is not JSON, because " + e.reason());
        }
    }

    private void layOver(ObjectNode base, ObjectNode overlay, String path) {
        overlay.forEachEntry((key, value) -> {
            JsonNode below = base.get(key);
            if (below == null || !(value instanceof ObjectNode object)) {
                base.set(key, value);
            } else if (below instanceof ObjectNode belowObject) {
                layOver(belowObject, object, path + key + ".");
            } else if (!object.isEmpty()) {
                throw new UnreadableState(
                        stateId,
                        path + key + " is an object in its partial half and something else in its completed half");
            }
        });
    }
}
