package dev.steward.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.steward.json.JsonWriter;
import dev.steward.sql.TableName;
import dev.steward.text.LowerCaseWord;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An object in a command's JSON result. Its fields stay in the order in which they are put. */
final class JsonObject {

    private final ObjectNode fields = JsonWriter.object();

    static JsonObject of(String name, @Nullable Object value) {
        return new JsonObject().put(name, value);
    }

    static JsonObject naming(TableName table) {
        return of("database", table.database()).put("table", table.table());
    }

    /** Null and an empty Optional become null. A value that JSON has no type for, such as a time, becomes its text. */
    static JsonNode nodeOf(@Nullable Object value) {
        if (value == null) {
            return NullNode.instance;
        } else if (value instanceof JsonNode node) {
            return node;
        } else if (value instanceof JsonObject object) {
            return object.fields;
        } else if (value instanceof Boolean truth) {
            return BooleanNode.valueOf(truth);
        } else if (value instanceof Long || value instanceof Integer) {
            return LongNode.valueOf(((Number) value).longValue());
        } else if (value instanceof Optional<?> optional) {
            return nodeOf(optional.orElse(null));
        } else if (value instanceof Collection<?> items) {
            return JsonWriter.array(items, JsonObject::nodeOf);
        } else if (value instanceof Map<?, ?> map) {
            var object = new JsonObject();
            map.forEach((name, entry) -> object.put(name.toString(), entry));
            return object.fields;
        }
        return TextNode.valueOf(value instanceof LowerCaseWord constant ? constant.word() : value.toString());
    }

    JsonObject put(String name, @Nullable Object value) {
        fields.set(name, nodeOf(value));
        return this;
    }

    <T> JsonObject putEach(String name, Collection<T> items, Function<T, ?> toJson) {
        return put(name, items.stream().map(toJson).toList());
    }
}
