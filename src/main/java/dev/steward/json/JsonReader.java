package dev.steward.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as Python writes it, with NaN and Infinity. Key order and the spelling of every number are kept, because
 * a bookmark that passed through a double would no longer be the same bookmark.
 */
public final class JsonReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    static final int DEEPEST = 900;

    /** Python refuses longer integers. */
    private static final int LONGEST_NUMBER = 4300;

    private static final Map<Integer, JsonFactory> PARSERS_BY_DEPTH = new ConcurrentHashMap<>();

    private JsonReader() {}

    public static JsonNode read(byte[] utf8) throws InvalidJson {
        return read(new String(utf8, UTF_8));
    }

    public static JsonNode read(String text) throws InvalidJson {
        return read(text, DEEPEST);
    }

    public static JsonNode read(String text, int deepest) throws InvalidJson {
        return parse(text, deepest, JsonReader::valueAt);
    }

    /** Hands over an object's entries one at a time, repeated keys too, so that it need not fit in memory as a tree. */
    public static void readEntries(String text, int deepest, BiConsumer<String, JsonNode> entries) throws InvalidJson {
        boolean isObject = parse(text, deepest, parser -> {
            if (!parser.isExpectedStartObjectToken()) {
                return valueAt(parser).isObject();
            }
            entriesAt(parser, entries);
            return true;
        });
        if (!isObject) {
            throw new InvalidJson("it is not an object at line 1, column 1");
        }
    }

    /** The entries of an object that stand before this one. What follows is neither read nor checked. */
    public static ObjectNode readBefore(String key, InputStream utf8) throws IOException {
        try (JsonParser parser = PARSERS_BY_DEPTH
                .computeIfAbsent(DEEPEST, JsonReader::parsers)
                .createParser(new InputStreamReader(utf8, UTF_8))) {
            ObjectNode head = NODES.objectNode();
            parser.nextToken();
            for (String name; (name = parser.nextFieldName()) != null && !name.equals(key); ) {
                parser.nextToken();
                head.set(name, valueAt(parser));
            }
            return head;
        }
    }

    private static <T> T parse(String text, int deepest, IOFunction<JsonParser, T> reading) throws InvalidJson {
        try (JsonParser parser =
                PARSERS_BY_DEPTH.computeIfAbsent(deepest, JsonReader::parsers).createParser(text)) {
            if (parser.nextToken() == null) {
                throw new InvalidJson("it is empty");
            }
            T document = reading.apply(parser);
            if (parser.nextToken() != null) {
                throw new InvalidJson("more text follows the document" + place(parser.currentTokenLocation()));
            }
            return document;
        } catch (StreamConstraintsException e) {
            throw new InvalidJson("it is nested more than " + deepest + " deep, or has a number of more than "
                    + LONGEST_NUMBER + " digits");
        } catch (JsonEOFException e) {
            throw new InvalidJson("it ends too early" + place(e.getLocation()));
        } catch (JsonProcessingException e) {
            throw new InvalidJson("there is a syntax error" + place(e.getLocation()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keys are not pooled: in an export each is different, and a pool refuses too many that hash alike. */
    static JsonFactory parsers(int deepest) {
        return JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(deepest)
                        .maxNumberLength(LONGEST_NUMBER)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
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
        if (parser.isNaN() && parser.getText().matches("\\+.*|-?INF")) {
            throw new JsonParseException(parser, "Python does not read this spelling", parser.currentTokenLocation());
        }
        return NODES.rawValueNode(new RawValue(parser.getText()));
    }

    private static ObjectNode objectAt(JsonParser parser) throws IOException {
        ObjectNode object = NODES.objectNode();
        entriesAt(parser, object::set);
        return object;
    }

    private static void entriesAt(JsonParser parser, BiConsumer<String, JsonNode> entries) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            parser.nextToken();
            entries.accept(key, valueAt(parser));
        }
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
