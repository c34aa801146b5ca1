package dev.steward.json;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.steward.failure.BadInput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Binds records to the JSON of Steward's own files, whose field names are in snake_case. Unknown fields are ignored. A value of
 * the wrong type is refused, so that {@code "production": "yes"} cannot turn into false.
 *
 * <p>A missing string, list, map, {@code boolean} or {@code long} is empty, and a missing UUID, {@code Long} or {@code Boolean} is
 * null. Any other field is required. {@code @JsonSetter(nulls = …)} changes this for one field.
 */
public final class JsonRecords {
    private static final JsonMapper MAPPER = commonRules()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .withCoercionConfigDefaults(coercions -> Stream.of(CoercionInputShape.values())
                    .forEach(shape -> coercions.setCoercion(shape, CoercionAction.Fail)))
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .build();

    private JsonRecords() {}

    /** Throws {@link BadInput} that names the field. It never quotes a value, which could be a secret. */
    public static <T> T read(JsonNode json, Class<T> type) {
        // Through text, because JsonReader keeps decimal numbers as raw nodes, which Jackson would accept as strings.
        return read(JsonWriter.compact(json), type);
    }

    public static <T> T read(String json, Class<T> type) {
        if (!json.stripLeading().startsWith("{")) {
            throw new BadInput("It is not a JSON object.", "");
        }
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new BadInput(fieldOf(e) + " " + faultOf(e) + ".", "");
        }
    }

    public static ObjectNode toJson(Record value) {
        return MAPPER.valueToTree(value);
    }

    private static String fieldOf(JsonProcessingException error) {
        return error instanceof JsonMappingException mapping
                        && !mapping.getPath().isEmpty()
                ? mapping.getPath().stream()
                        .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
                        .collect(joining(".", "\"", "\""))
                : "A field";
    }

    private static String faultOf(JsonProcessingException error) {
        if (error instanceof InvalidNullException) {
            return "is missing";
        }
        if (!(error instanceof MismatchedInputException mismatch) || mismatch.getTargetType() == null) {
            return "has a value that is not allowed";
        }
        return switch (mismatch.getTargetType().getSimpleName()) {
            case "String" -> "is not text";
            case "boolean", "Boolean" -> "is not true or false";
            case "int", "Integer", "long", "Long" -> "is not a whole number";
            default -> "has the wrong type";
        };
    }

    /** The rules for names, times and missing fields, without the refusal of wrong types. */
    public static JsonMapper.Builder commonRules() {
        var times = new SimpleModule("times")
                .addSerializer(Instant.class, ToStringSerializer.instance)
                .addDeserializer(Instant.class, new StdDelegatingDeserializer<>(new StdConverter<String, Instant>() {
                    @Override
                    public Instant convert(String text) {
                        return Instant.parse(text);
                    }
                }));
        JsonMapper.Builder rules = JsonMapper.builder(JsonReader.parsers(JsonReader.DEEPEST))
                .addModule(times)
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL));
        Stream.of(String.class, List.class, Map.class, boolean.class, long.class)
                .forEach(type -> rules.withConfigOverride(
                        type, override -> override.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))));
        Stream.of(UUID.class, Long.class, Boolean.class)
                .forEach(type -> rules.withConfigOverride(
                        type, override -> override.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.SET))));
        return rules;
    }
}
