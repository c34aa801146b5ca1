package dev.steward.meltano.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;

/** Meltano's merge. Objects merge recursively and anything else replaces; nothing is removed, and new keys go last. */
public final class Overlay {
    private Overlay() {}

    /**
     * Changes the base and returns it.
     *
     * @param onClash gets the path at which an object meets another kind of value. Meltano fails there. If the callback
     *     returns, the object wins.
     */
    public static ObjectNode onto(ObjectNode base, ObjectNode overlay, Consumer<String> onClash) {
        overlay.forEachEntry((key, value) -> {
            JsonNode below = base.get(key);
            if (below == null || !(value instanceof ObjectNode object)) {
                base.set(key, value);
            } else if (below instanceof ObjectNode belowObject) {
                onto(belowObject, object, path -> onClash.accept(key + "." + path));
            } else if (!object.isEmpty()) {
                onClash.accept(key);
                base.set(key, value);
            }
        });
        return base;
    }
}
