package dev.steward.json;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import java.util.stream.Stream;

/**
 * Binds records to JSON objects whose field names are in snake_case. Unknown fields are ignored. A value of the wrong type is
 * refused, so that {@code "production": "yes"} cannot turn into false. A missing string is empty; mark a required field with
 * {@code @JsonSetter(nulls = Nulls.FAIL)}.
 */
public final class JsonRecords {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .withCoercionConfigDefaults(coercions -> Stream.of(CoercionInputShape.values())
                    .forEach(shape -> coercions.setCoercion(shape, CoercionAction.Fail)))
            .withConfigOverride(
                    String.class, strings -> strings.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .build();

    private JsonRecords() {}

    /** Throws {@link BadInput} that names the field. It never quotes a value, which could be a secret. */
    public static <T> T read(JsonNode json, Class<T> type) {
        if (!json.isObject()) {
            throw new BadInput("It is not a JSON object.", "");
        }
        try {
            // Through text, because JsonReader keeps decimal numbers as raw nodes, which Jackson would accept as
            // strings.
            return MAPPER.readValue(JsonWriter.compact(json), type);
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
}
