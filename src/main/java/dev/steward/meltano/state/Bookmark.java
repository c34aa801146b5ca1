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

/** Where one stream has got to. What a bookmark holds belongs to its tap, so its position is found by the usual names. */
public record Bookmark(String stream, JsonNode content) {
    private static final String KEY_VALUE = "replication_key_value";
    private static final List<String> POSITIONS =
            List.of(KEY_VALUE, "lsn", "scn", "log_pos", "gtid", "offset", "last_pk_fetched", "token");

    /** These say what a position is about, not where it is. */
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

    /** The object that holds a state's bookmarks; a detached, empty one if it has none. */
    public static ObjectNode holderIn(ObjectNode effective) {
        return effective.path(State.WRAPPER).path("bookmarks") instanceof ObjectNode all ? all : JsonWriter.object();
    }

    public static List<Bookmark> allIn(ObjectNode effective) {
        return holderIn(effective)
                .propertyStream()
                .map(entry -> new Bookmark(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Its values by key, the likeliest position first. A key has several where the stream is partitioned. */
    public Map<String, List<Field>> fields() {
        var found = new LinkedHashMap<String, List<Field>>();
        POSITIONS.forEach(key -> found.put(key, new ArrayList<>()));
        collect(content, found);
        found.values().removeIf(List::isEmpty);
        return found;
    }

    /** What its position is measured in: "updated_at", "lsn". */
    public String measure() {
        return position()
                .map(fields -> fields.get(0))
                .map(field -> field.key().equals(KEY_VALUE)
                        ? field.holder()
                                .path("replication_key")
                                .asText(field.holder()
                                        .path("replication_key_name")
                                        .asText(KEY_VALUE))
                        : field.key())
                .orElse("");
    }

    /** Its position; of several partitions the first, with their number. */
    public String summary() {
        return position()
                .map(fields -> {
                    Field first = fields.get(0);
                    String file =
                            first.key().equals("log_pos") && first.holder().has("log_file")
                                    ? first.holder().path("log_file").asText() + ":"
                                    : "";
                    return file
                            + first.text()
                            + (fields.size() > 1 ? " and " + Amounts.number(fields.size() - 1) + " more" : "");
                })
                .orElse(content.isContainerNode() ? "" : JsonWriter.compact(content));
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
