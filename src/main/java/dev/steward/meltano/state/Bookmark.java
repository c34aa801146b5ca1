package dev.steward.meltano.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How far one stream has been loaded. Each tap chooses its own format, so the position is found by commonly used key
 * names.
 */
public record Bookmark(String stream, JsonNode content) {
    private static final String KEY_VALUE = "replication_key_value";
    private static final List<String> POSITIONS =
            List.of(KEY_VALUE, "lsn", "scn", "log_pos", "gtid", "offset", "last_pk_fetched", "token");

    /** These keys describe a position and do not hold it. */
    private static final Set<String> DESCRIPTIONS = Set.of(
            "context", "version", "replication_key", "replication_key_name", "last_replication_method", "partition");

    /** One value within a bookmark, and the object that holds it. */
    public record Field(ObjectNode holder, String key) {
        public JsonNode value() {
            return holder.path(key);
        }

        public String text() {
            return value().isTextual() ? value().textValue() : JsonWriter.compact(value());
        }
    }

    /**
     * Returns the object that holds a state's bookmarks. If there is none, returns an empty object that is not part of
     * the state.
     */
    public static ObjectNode holderIn(ObjectNode effective) {
        return effective.path(State.WRAPPER).path("bookmarks") instanceof ObjectNode all ? all : JsonWriter.object();
    }

    public static List<Bookmark> allIn(ObjectNode effective) {
        return holderIn(effective)
                .propertyStream()
                .map(entry -> new Bookmark(entry.getKey(), entry.getValue()))
                .toList();
    }

    /**
     * Returns the values by key, with the most likely position first. In a partitioned stream, a key has several
     * values.
     */
    public Map<String, List<Field>> fields() {
        var found = new LinkedHashMap<String, List<Field>>();
        POSITIONS.forEach(key -> found.put(key, new ArrayList<>()));
        collect(content, found);
        found.values().removeIf(List::isEmpty);
        return found;
    }

    /** The name of the column or counter that the position refers to, such as "updated_at" or "lsn". */
    public String measure() {
        Field first = position().map(fields -> fields.get(0)).orElse(null);
        if (first == null) {
            return "";
        }
        String named = first.holder.path("replication_key_name").asText(KEY_VALUE);
        return first.key.equals(KEY_VALUE)
                ? first.holder.path("replication_key").asText(named)
                : first.key;
    }

    /** The position as text. For a partitioned stream, it gives the first position and the number of others. */
    public String summary() {
        List<Field> fields = position().orElse(List.of());
        if (fields.isEmpty()) {
            return content.isContainerNode() ? "" : JsonWriter.compact(content);
        }
        Field first = fields.get(0);
        JsonNode file = first.key.equals("log_pos") ? first.holder.get("log_file") : null;
        String others = fields.size() > 1 ? " and " + Amounts.number(fields.size() - 1) + " more" : "";
        return (file == null ? "" : file.asText() + ":") + first.text() + others;
    }

    private Optional<List<Field>> position() {
        return fields().values().stream().findFirst();
    }

    private static void collect(JsonNode node, Map<String, List<Field>> found) {
        if (node instanceof ObjectNode object) {
            object.forEachEntry((key, value) -> {
                if (DESCRIPTIONS.contains(key) || value.isNull()) {
                    return;
                }
                if (value.isContainerNode()) {
                    collect(value, found);
                } else {
                    found.computeIfAbsent(key, absent -> new ArrayList<>()).add(new Field(object, key));
                }
            });
        } else {
            node.forEach(element -> collect(element, found));
        }
    }
}
