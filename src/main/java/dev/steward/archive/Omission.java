package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.schema.ObjectId;
import java.util.Locale;

/** Something that an earlier backup holds, that may still exist, and that a later one could not see or save. */
public record Omission(Kind kind, ObjectId id) {
    public enum Kind {
        OBJECT,
        ALL_ROWS,
        SOME_ROWS
    }

    @Override
    public String toString() {
        return (kind == Kind.OBJECT ? "" : kind == Kind.ALL_ROWS ? "the rows of " : "some rows of ") + id;
    }

    static Omission fromJson(JsonNode json) {
        return new Omission(
                Kind.valueOf(json.path("what").asText().toUpperCase(Locale.ROOT)),
                new ObjectId(
                        ObjectId.Group.valueOf(json.path("group").asText().toUpperCase(Locale.ROOT)),
                        json.path("database").asText(),
                        json.path("name").asText()));
    }

    ObjectNode toJson() {
        return JsonWriter.object()
                .put("what", kind.name().toLowerCase(Locale.ROOT))
                .put("group", id.group().name().toLowerCase(Locale.ROOT))
                .put("database", id.database())
                .put("name", id.name());
    }
}
