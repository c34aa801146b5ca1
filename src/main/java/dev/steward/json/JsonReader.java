package dev.steward.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as Python writes it, with NaN and Infinity. Key order and the spelling of every number are kept, because
 * a bookmark that passed through a double would no longer be the same bookmark.
 */
public final class JsonReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private JsonReader() {}

    public static JsonNode read(byte[] utf8) throws InvalidJson {
        return read(new String(utf8, UTF_8));
    }

    public static JsonNode read(String text) throws InvalidJson {
        try (JsonParser parser = PARSERS.createParser(text)) {
            if (parser.nextToken() == null) {
                throw new InvalidJson("it is empty");
            }
            JsonNode document = valueAt(parser);
            if (parser.nextToken() != null) {
                throw new InvalidJson("more text follows the document" + place(parser.currentTokenLocation()));
            }
            return document;
        } catch (StreamConstraintsException e) {
            throw new InvalidJson("it is nested too deeply or holds an oversized value");
        } catch (JsonEOFException e) {
            throw new InvalidJson("it ends too early" + place(e.getLocation()));
        } catch (JsonProcessingException e) {
            throw new InvalidJson("there is a syntax error" + place(e.getLocation()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode valueAt(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> objectAt(parser);
            case START_ARRAY -> arrayAt(parser);
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getText().equals("-0") ? asSpelled(parser) : NODES.numberNode(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> asSpelled(parser);
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private static JsonNode asSpelled(JsonParser parser) throws IOException {
        return NODES.rawValueNode(new RawValue(parser.getText()));
    }

    private static ObjectNode objectAt(JsonParser parser) throws IOException {
        ObjectNode object = NODES.objectNode();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            parser.nextToken();
            object.set(key, valueAt(parser));
        }
        return object;
    }

    private static ArrayNode arrayAt(JsonParser parser) throws IOException {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(valueAt(parser));
        }
        return array;
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }
}
