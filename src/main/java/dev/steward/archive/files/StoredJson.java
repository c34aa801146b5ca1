package dev.steward.archive.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Binds the JSON files of a backup to records. It reads from a stream, because a large server's catalogue does not fit in memory as a tree. */
public final class StoredJson {
    private static final ObjectMapper MAPPER = mapper();

    private StoredJson() {}

    /** An absent text, list or map is read as empty. Unknown fields are ignored. The stream is left open. */
    public static <T> T read(InputStream utf8, Class<T> type) throws IOException {
        try {
            T value = MAPPER.readValue(new InputStreamReader(utf8, UTF_8), type);
            if (value == null) {
                throw new MalformedFile("is not a JSON object");
            }
            return value;
        } catch (JsonProcessingException e) {
            // Jackson's own message may quote the file, which may hold secrets.
            JsonLocation at = e.getLocation();
            throw new MalformedFile((e instanceof JsonMappingException
                            ? "has a value of the wrong type"
                            : "is not JSON: it is cut short or has a syntax error")
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        }
    }

    /** Works out how to bind the type, so that the first read need not. */
    public static void prepareFor(Class<?> type) {
        MAPPER.readerFor(type);
    }

    public static ObjectNode treeOf(Record value) {
        return MAPPER.valueToTree(value);
    }

    public static String compact(Record value) {
        return JsonWriter.compact(treeOf(value));
    }

    private static ObjectMapper mapper() {
        JsonFactory parsers = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                // Most keys are the names of parts, which occur only once.
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        JsonMapper.Builder builder = JsonMapper.builder(parsers)
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // A failure of the storage or a cancellation must not look like damage.
                .disable(DeserializationFeature.WRAP_EXCEPTIONS)
                .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
        Stream.of(String.class, List.class, Map.class)
                .forEach(type -> builder.withConfigOverride(
                        type, override -> override.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))));
        return builder.build();
    }
}
